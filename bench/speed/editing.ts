/** The rows that measure the language server. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../../server/workspace/assets";
import { ServerProcess } from "../../test/support/lsp-client";
import { MODULES, generateProject } from "./generated";
import { ARRAYFIRE, type Bench, type Result, cpuSeconds, percentile } from "./measure";

/** A file that has a finding, and the statement before which the typing starts a new one. */
interface Spot {
  readonly file: string;
  readonly before: string;
}

const IN_ARRAYFIRE: Spot = { file: "src/backend/cuda/kernel/convolve.hpp", before: "convolve2.copyToReadOnly(" };
const IN_GENERATED: Spot = { file: "src/module0/upload.cu", before: "CHECK(cudaMemcpyAsync(" };
const TYPED = "int spare = filterLen + 1; ";
const KEYSTROKES = 2 * TYPED.length;
const EDITS = 2000;
const WARM_UP = 200;
/** Flat means that the live heap grows by no more than this share. */
const MOST_GROWTH = 0.05;
const IDLE_SECONDS = 5;
/** Answers a message with the size of the heap after a full collection. */
const REPORT_HEAP = `data:text/javascript,process.on("message",()=>{gc();process.send(process.memoryUsage().heapUsed)})`;

class Typist {
  private strokes = 0;

  constructor(
    readonly server: ServerProcess,
    private readonly path: string,
    private readonly offset: number,
  ) {}

  /** Types the statement and deletes it again, a character at a time. Returns the wait for diagnostics in ms. */
  async stroke(): Promise<number> {
    const { server, path, offset } = this;
    const step = this.strokes++ % (2 * TYPED.length);
    const end = offset + 2 * TYPED.length - step;
    const started = performance.now();
    if (step < TYPED.length) await server.edit(path, offset + step, offset + step, TYPED.charAt(step));
    else await server.edit(path, end - 1, end, "");
    await server.checked(path);
    server.received.length = 0;
    return performance.now() - started;
  }

  cpu(): number {
    return cpuSeconds(this.server.child.pid ?? NaN);
  }

  async heapMegabytes(): Promise<number> {
    await this.server.settled();
    this.server.child.send("heap");
    const [bytes] = (await once(this.server.child, "message")) as [number];
    return bytes / 2 ** 20;
  }
}

async function typing(
  root: string,
  { file, before }: Spot,
  measure: (typist: Typist) => Promise<Result[]>,
): Promise<Result[]> {
  const args = ["--expose-gc", "--import", REPORT_HEAP, packagePath("dist", "fencelint.js"), "lsp", "--stdio"];
  const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "pipe", "ipc"] });
  const server = new ServerProcess(child as ServerProcess["child"]);
  try {
    const path = join(root, file);
    await server.initialize({ folders: [root] });
    await server.open(path);
    await server.settled();
    const offset = server.document(path).getText().indexOf(before);
    if (offset < 0 || server.diagnostics(path).length === 0) throw new Error(`${file} is not as expected`);
    return await measure(new Typist(server, path, offset));
  } finally {
    await server.stop();
  }
}

export function keystroke(bench: Bench): Promise<Result[]> {
  const most = Math.max(50, 0.05 * 1000 * bench.check(bench.clone(ARRAYFIRE)).seconds);
  return typing(bench.clone(ARRAYFIRE), IN_ARRAYFIRE, async (typist) => {
    const waits: number[] = [];
    const before = typist.cpu();
    while (waits.length < KEYSTROKES) {
      waits.push(await typist.stroke());
      await typist.server.settled();
    }
    const cpu = (1000 * (typist.cpu() - before)) / KEYSTROKES;
    const [median, slow] = [percentile(waits, 0.5), percentile(waits, 0.95)];
    const figures = `${slow.toFixed(0)} ms; median ${median.toFixed(0)} ms; ${cpu.toFixed(0)} ms of CPU each`;
    const measure = "Keystroke to diagnostics, 95th percentile";
    return [{ measure, figures, target: `at most ${most.toFixed(0)} ms`, met: slow <= most }];
  });
}

export function edits(bench: Bench): Promise<Result[]> {
  const folder = bench.temporaryFolder();
  generateProject(folder, MODULES);
  return typing(folder, IN_GENERATED, async (typist) => {
    for (let edit = 0; edit < WARM_UP; edit++) await typist.stroke();
    const early = await typist.heapMegabytes();
    for (let edit = WARM_UP; edit < EDITS; edit++) await typist.stroke();
    const late = await typist.heapMegabytes();
    // The collector's threads finish first.
    await sleep(1000);
    const before = typist.cpu();
    await sleep(1000 * IDLE_SECONDS);
    const idle = 1000 * (typist.cpu() - before);
    return [
      {
        measure: `Live heap after ${WARM_UP} and ${EDITS} edits`,
        figures: `${early.toFixed(1)} and ${late.toFixed(1)} MB`,
        target: `within ${100 * MOST_GROWTH}%`,
        met: late <= early * (1 + MOST_GROWTH),
      },
      // The system counts in ticks of 10 ms.
      {
        measure: `CPU in ${IDLE_SECONDS} idle seconds`,
        figures: `${idle.toFixed(0)} ms`,
        target: "none",
        met: idle < 15,
      },
    ];
  });
}
