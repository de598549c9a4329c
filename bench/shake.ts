/** Measures `fencelint shake` on a GPU: `npx tsx bench/shake.ts FOLDER [STEP...]`. docs/shake.md has the results. */
import { resolve } from "node:path";
import { Argument, Command } from "commander";
import { cost, coverage } from "./shake/library";
import { compile, prepare } from "./shake/programs";
import { fixed, hazards, pytorch, slow } from "./shake/verdicts";

/** In the order in which they run. Only the first two need no GPU. */
const STEPS = { prepare, compile, hazards, fixed, slow, pytorch, coverage, cost };
type Step = keyof typeof STEPS;

void new Command("shake")
  .argument("<folder>", "where to keep the programs")
  .addArgument(new Argument("[step...]", "what to do (default: all)").choices(Object.keys(STEPS)))
  .action(async (folder: string, steps: Step[]) => {
    for (const step of steps.length > 0 ? steps : (Object.keys(STEPS) as Step[])) await STEPS[step](resolve(folder));
  })
  .parseAsync();
