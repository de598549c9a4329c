import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { GRAMMAR_FILES, packagePath } from "../server/workspace/assets";
import { notices } from "./notices";

const DIST = packagePath("dist");

const BUNDLES: Readonly<Record<string, BuildOptions>> = {
  "fencelint.js": { entryPoints: ["server/cli/main.ts"] },
  "extension.js": { entryPoints: ["client/extension.ts"], external: ["vscode"] },
};

/** Written under another name first, so that a running command or a second build never sees half a file. */
function emit(name: string, contents: Uint8Array | string): void {
  const draft = join(DIST, `.${name}.${process.pid}`);
  writeFileSync(draft, contents, { mode: name === "fencelint.js" ? 0o755 : 0o644 });
  renameSync(draft, join(DIST, name));
}

/** Returns the files that went in. */
async function bundle(name: string, options: BuildOptions): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: packagePath(),
    outfile: join(DIST, name),
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    // The UMD build of jsonc-parser hides its imports from bundlers.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '"use strict";const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
    logLevel: "warning",
  });
  for (const file of outputFiles) emit(name, file.contents);
  return Object.keys(metafile.inputs);
}

/** A bundle that fails does not hold up the others. */
async function buildAll(): Promise<void> {
  mkdirSync(DIST, { recursive: true });
  const inputs = Object.values(GRAMMAR_FILES).map((file) => `node_modules/${file}`);
  for (const file of inputs) emit(basename(file), readFileSync(packagePath(file)));
  for (const [name, options] of Object.entries(BUNDLES)) {
    try {
      inputs.push(...(await bundle(name, options)));
    } catch (error) {
      console.error(`dist/${name} was not built: ${String(error).split("\n")[0] ?? ""}`);
      process.exitCode = 1;
    }
  }
  emit("THIRD-PARTY-NOTICES.txt", notices(inputs));
}

void buildAll();
