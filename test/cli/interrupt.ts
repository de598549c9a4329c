import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { COMMAND } from "../support/command";
import { folderWith } from "../support/folders";

export const KILL = 'process.kill(process.pid, "SIGKILL")';

/** Node's arguments for a --fix with `action` done just before the given call of a file system function. */
export function hookedFix(name, call, action) {
  const hook = `const fs = require("fs"), real = fs.${name}; let calls = 0;
    fs.${name} = (...args) => { if (++calls === ${call}) { ${action} } return real(...args); };`;
  return ["--require", join(folderWith({ "hook.cjs": hook }), "hook.cjs"), COMMAND, "check", "--fix"];
}

/** With several files, the first rename is the journal's. */
export function fixInterrupted(root, name, call, action) {
  return spawnSync(process.execPath, hookedFix(name, call, action), { cwd: root, encoding: "utf8" });
}
