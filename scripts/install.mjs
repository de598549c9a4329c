// Installs the dependencies unless they are there. It is plain JavaScript because nothing can run TypeScript yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";

const manifest = (folder) =>
  existsSync(`${folder}/package.json`) ? JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) : {};
const wanted = Object.entries(manifest(".").devDependencies);

if (wanted.some(([name, version]) => manifest(`node_modules/${name}`).version !== version)) {
  // The grammar's install script builds a native binding that is not used. `npm install -g` passes on its flag.
  const flags = ["--ignore-scripts", "--include=dev", "--global=false", "--no-save", "--no-audit", "--no-fund"];
  const npm = spawnSync(process.execPath, [process.env.npm_execpath, "install", ...flags], { stdio: [0, 2, 2] });
  process.exitCode = npm.status ?? 1;
}
