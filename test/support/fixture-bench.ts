/** Stand-ins for the runner's tests: fixtures that are shell scripts, a compiler that copies them, and a toy rule. */
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { listFixtures, runFixtures } from "../../native-checks";

export const FIXTURES = fileURLToPath(new URL("../../fixtures", import.meta.url));

/** Flags each "BUG", and offers two fixes for it. "mend" is the second. */
export async function toyChecker({ replacement = "MENDED", skipped = [], severity = "error" } = {}) {
  const files = new Map();
  const finding = (file, start) => {
    const fix = (kind, text) => ({ kind, edits: [{ file, start, end: start + 3, text }] });
    return { severity, message: "a bug", fixes: () => [fix("other", "OTHER"), fix("mend", replacement)] };
  };
  return {
    setFile: (path, text) => files.set(path, text),
    text: (path) => files.get(path),
    check: () => ({
      skipped,
      findings: [...files].flatMap(([file, text]) => [...text.matchAll(/BUG/g)].map((m) => finding(file, m.index))),
    }),
  };
}

export const answers = (wrong) =>
  `n=0; while read request; do n=$((n+1)); echo "trial $n: ${wrong} wrong in 1.500 ms"; done`;

/** Never ends, and neither does its child. */
export const HANG = 'sleep 600 & echo $! >> "$BENCH/pids"; wait';

const COMPILER = `
[ "$1" = --version ] && { echo "release 12.8, V12.8.0"; exit; }
[ "$1" = --dryrun ] && exit
echo "$*" >> "$BENCH/compiled"
case "$3" in
  probe.cu) printf '#!/bin/sh\\ncat "$BENCH/probe"\\n' > program ;;
  relay.cpp) exec c++ relay.cpp -o program ;;
  *) { echo '#!/bin/sh'; grep -v '^//' "$3"; } > program ;;
esac
chmod +x program`;

export function createBench() {
  // A shell would choke on this name.
  const root = mkdtempSync(join(tmpdir(), "fencelint $(false); 'é' "));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
    return join(root, path);
  };
  const lines = (path) =>
    existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8").trim().split("\n") : [];
  const script = (path, body) => write(path, `#!/bin/sh\n${body}\n`);
  const folder = join(root, "fixtures");
  const compiler = script("toolkit/bin/nvcc", COMPILER);
  const env = { PATH: process.env.PATH, BENCH: root };
  write("fixtures/harness.h", "// harness\n");
  write("probe", "gpu: sm_86 [ managedMemory ] Stand-in\n");
  cpSync(join(FIXTURES, "runner"), join(folder, "runner"), { recursive: true });

  const fixtures = () => listFixtures(folder);
  return {
    root,
    folder,
    compiler,
    env,
    write,
    script,
    lines,
    fixtures,
    fixture(name, { hazard = answers(3), fixed = answers(0), fields = "" } = {}) {
      const head = `// A title.\n// fix: mend\n${fields}echo $$ >> "$BENCH/pids"; arm=BUG\n`;
      return write(`fixtures/toy/${name}`, `${head}if [ $arm = MENDED ]; then ${fixed}; else ${hazard}; fi\n`);
    },
    run(options = {}) {
      const defaults = { nvcc: compiler, cxx: compiler, cache: join(root, "cache"), trials: 8, env };
      return runFixtures(fixtures(), { createChecker: toyChecker, ...defaults, ...options });
    },
    /** A container with no init process never reaps orphans, so a zombie counts as gone. */
    survivors: () =>
      lines("pids").filter((pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim())),
  };
}

export async function expectAllEnded(bench) {
  expect(bench.lines("pids")).not.toEqual([]);
  await expect.poll(bench.survivors, { timeout: 10_000 }).toEqual([]);
}
