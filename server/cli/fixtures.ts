/** The `fixtures` commands' flags. What they do is in fixtures-actions.ts, which is loaded only when one runs. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ListFlags, RunFlags } from "./fixtures-actions";
import { guardOutput } from "./terminal";

/** A fixture's answers count towards its output limit, which this many stay well under. */
const MAX_TRIALS = 10_000;
const NAMES = ["[name...]", "rules or fixtures (default: all)"] as const;

function trialCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_TRIALS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_TRIALS}.`);
}

export function registerFixtures(program: Command): void {
  const actions = (): Promise<typeof import("./fixtures-actions")> => import("./fixtures-actions");
  const format = (): Option =>
    new Option("--format <format>", "how to print them").choices(["text", "json"]).default("text");
  const fixtures = program
    .command("fixtures")
    .description("programs that show each hazard, and its fix, on real hardware")
    .hook("preAction", guardOutput);

  fixtures
    .command("list")
    .description("list fixtures with their recorded evidence")
    .argument(...NAMES)
    .addOption(format())
    .action(async (names: string[], flags: ListFlags) => (await actions()).list(names, flags));

  fixtures
    .command("show")
    .description("print fixtures as diffs against their generated fixes")
    .argument("<name...>", "rules or fixtures")
    .action(async (names: string[]) => (await actions()).show(names));

  fixtures
    .command("run")
    .description("build fixtures and their fixes, and run them in turn")
    .argument(...NAMES)
    .addOption(format())
    .option("--trials <count>", "trials for each arm (default: 30)", trialCount)
    .option("--nvcc <program>", "the CUDA compiler (default: under CUDA_PATH or CUDA_HOME, or on PATH)")
    .option("--cxx <program>", "the compiler for host-only fixtures (default: on PATH)")
    .option("--launcher <command>", 'run GPU programs through this, such as "srun --gpus=1"')
    .option("--cache <folder>", "where to keep builds (default: your cache folder)")
    .option("--record <file>", "add the results to this evidence file")
    .addHelpText("after", "\nExits 0 if every fixture is confirmed or not-run, 1 if any is not, and 2 on bad input.")
    .action(async (names: string[], flags: RunFlags) => {
      process.exitCode = await (await actions()).run(names, flags);
    });
}
