/** Measures the speed and memory targets, with the peers in the same run: `npm run bench -- --clones DIR [ROW...]`. */
import { existsSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { Argument, Command, InvalidArgumentError } from "commander";
import { packagePath } from "../server/workspace/assets";
import { cold, cppcheck, memory, scaling } from "./speed/checks";
import { edits, keystroke } from "./speed/editing";
import { Bench, type Result } from "./speed/measure";

const ROWS = { cold, cppcheck, keystroke, scaling, memory, edits } satisfies Record<
  string,
  (bench: Bench) => Iterable<Result> | Promise<Result[]>
>;
type Row = keyof typeof ROWS;

function positive(text: string): number {
  if (!(Number(text) >= 1)) throw new InvalidArgumentError("It must be at least 1.");
  return Math.floor(Number(text));
}

async function main(rows: readonly Row[], options: { clones: string; runs: number }): Promise<void> {
  if (!existsSync(packagePath("dist", "fencelint.js"))) throw new Error("run `npm run build` first");
  const bench = new Bench(options.clones, options.runs);
  console.log(
    `${cpus()[0]?.model}, ${cpus().length} cores, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}\n`,
  );
  console.log("| Measure | Figures | Target | Met |\n|---|---|---|---|");
  for (const row of rows.length > 0 ? rows : (Object.keys(ROWS) as Row[])) {
    try {
      for (const { measure, figures, target, met } of await ROWS[row](bench)) {
        console.log(`| ${measure} | ${figures} | ${target} | ${met ? "yes" : "no"} |`);
        if (!met) process.exitCode ??= 1;
      }
    } catch (error) {
      console.log(`| ${row} | not measured: ${error instanceof Error ? error.message : String(error)} | | |`);
      process.exitCode = 2;
    }
  }
}

new Command("npm run bench --")
  .requiredOption("--clones <folder>", "holds the repositories, each checked out as OWNER+NAME")
  .option("--runs <count>", "runs of each timed command; the median counts", positive, 1)
  .addArgument(new Argument("[row...]", "what to measure (default: everything)").choices(Object.keys(ROWS)))
  .addHelpText("after", "\nExits 0 if every target is met, 1 if one is missed, and 2 if one could not be measured.")
  .action(main)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  });
