/** The `shake` command's flags. What it does is in shake-action.ts, which is loaded only when it runs. */
import { type Command, InvalidArgumentError } from "commander";
import { buildOptions, formatOption, wholeNumber } from "./native-options";
import type { ShakeFlags } from "./shake-action";
import { guardOutput } from "./terminal";

const MAX_RUNS = 10_000;

function seconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

export function registerShake(program: Command): void {
  const shake = program
    .command("shake")
    .description("run a command with delays added to its GPU work, and say where they break it")
    .usage("[options] -- <command> [argument...]")
    .argument("<command...>", "a program that passes as it is, and its arguments")
    .option("--runs <count>", "the most shaken runs that the verdict may take (default: 20)", wholeNumber(MAX_RUNS))
    .option("--same-output", "also fail a run whose standard output differs from the plain runs'")
    .option("--timeout <seconds>", "fail a run that takes longer (default: ten plain runs, at least 30)", seconds)
    .option("--replay <token>", "delay only the sites that an earlier run reported")
    .addOption(formatOption());
  for (const option of buildOptions()) shake.addOption(option);
  shake
    .addHelpText("after", "\nExits 1 if the command is exposed, 0 if it is not, and 2 with no verdict.")
    .action(async (command: string[], flags: ShakeFlags) => {
      guardOutput();
      process.exitCode = await (await import("./shake-action")).run(command, flags);
    });
}
