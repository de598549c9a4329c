import { spawnSync } from "node:child_process";

const editor = process.argv[2] ?? "code";
const args = ["--install-extension", "fencelint.vsix", "--force"];
// On Windows the editor's command is a batch file, which only cmd can start.
const { status, error } =
  process.platform === "win32"
    ? spawnSync("cmd", ["/c", editor, ...args], { stdio: "inherit" })
    : spawnSync(editor, args, { stdio: "inherit" });

if (error) {
  console.error(`fencelint.vsix is built, but "${editor}" could not be started (${error.message}).`);
  console.error('In VS Code, run "Extensions: Install from VSIX..." and pick that file.');
}
process.exitCode = status ?? 1;
