import { spawnSync } from "node:child_process";
import { packagePath } from "../server/workspace/assets";

// npm runs scripts in the package's folder, but the user's paths start from where they typed the command.
const cwd = process.env.INIT_CWD ?? process.cwd();
const args = process.argv.slice(2);
const demo = args.length === 0;
const command = [packagePath("dist", "fencelint.js"), ...(demo ? ["check", packagePath("examples", "blur")] : args)];
const { status } = spawnSync(process.execPath, command, { cwd, stdio: "inherit" });

if (demo && status === 1)
  console.log("\nThat was the bundled example. For your own code, run: npm start -- check PATH");
else process.exitCode = status ?? 2;
