/** The `fixtures` commands' flags. What they do is in fixtures-actions.ts, which is loaded only when one runs. */
import type { Command } from "commander";
import type { RunFlags } from "./fixtures-actions";
import { buildOptions, type FormatFlags, formatOption, wholeNumber } from "./native-options";
import { guardOutput } from "./terminal";

/** A fixture's answers count towards its output limit, which this many stay well under. */
const MAX_TRIALS = 10_000;
const NAMES = ["[name...]", "rules or fixtures (default: all)"] as const;

export function registerFixtures(program: Command): void {
  const actions = (): Promise<typeof import("./fixtures-actions")> => import("./fixtures-actions");
  const fixtures = program
    .command("fixtures")
    .description("programs that show each hazard, and its fix, on real hardware")
    .hook("preAction", guardOutput);

  fixtures
    .command("list")
    .description("list fixtures with their recorded evidence")
    .argument(...NAMES)
    .addOption(formatOption())
    .action(async (names: string[], flags: FormatFlags) => (await actions()).list(names, flags));

  fixtures
    .command("show")
    .description("print fixtures as diffs against their generated fixes")
    .argument("<name...>", "rules or fixtures")
    .action(async (names: string[]) => (await actions()).show(names));

  const run = fixtures
    .command("run")
    .description("build fixtures and their fixes, and run them in turn")
    .argument(...NAMES)
    .addOption(formatOption())
    .option("--trials <count>", "trials for each arm (default: 30)", wholeNumber(MAX_TRIALS))
    .option("--cxx <program>", "the compiler for host-only fixtures (default: on PATH)")
    .option("--record <file>", "add the results to this evidence file");
  for (const option of buildOptions()) run.addOption(option);
  run
    .addHelpText("after", "\nExits 0 if every fixture is confirmed or not-run, 1 if any is not, and 2 on bad input.")
    .action(async (names: string[], flags: RunFlags) => {
      process.exitCode = await (await actions()).run(names, flags);
    });
}
