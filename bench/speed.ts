/** Measures speed and memory against the release, as a Markdown table: `npm run bench -- --clones DIR`. */
import { cpus, loadavg } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { RELEASE } from "./speed/builds";
import { cache, cold, hard, memory, peer, scaling, writers } from "./speed/checks";
import { edits, keystroke } from "./speed/editing";
import { Bench, type Options, type Result, TooSlow } from "./speed/measure";

type Row = (bench: Bench) => Iterable<Result> | AsyncIterable<Result>;

const ROWS = { cold, hard, writers, keystroke, cache, peer, scaling, edits } satisfies Record<string, Row>;

function positive(text: string): number {
  if (!(Number(text) >= 1)) throw new InvalidArgumentError("It must be at least 1.");
  return Math.floor(Number(text));
}

function print({ measure, figure, against = "", ratio, target }: Result): void {
  const verdict = target ? [target.text, target.met ? "yes" : "no"] : ["", ""];
  const cells = [measure, figure, against, ratio === undefined ? "" : `${ratio.toFixed(2)}x`, ...verdict];
  console.log(`| ${cells.join(" | ").replace(/\s+/g, " ")} |`);
  if (target?.met === false) process.exitCode ??= 1;
}

async function main(options: Options & { readonly rows: readonly (keyof typeof ROWS)[] }): Promise<void> {
  const bench = new Bench(options);
  const machine = `${cpus()[0]?.model}, ${cpus().length} cores, load ${loadavg()[0]?.toFixed(1)}`;
  console.log(`${machine}, Node ${process.version}, release ${RELEASE}, runs of each row: ${options.runs}.\n`);
  console.log("| Measure | fencelint | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|");
  for (const row of [...options.rows.map((name): Row => ROWS[name]), memory]) {
    try {
      for await (const result of row(bench)) print(result);
    } catch (error) {
      const figure = error instanceof Error ? error.message : String(error);
      const target = error instanceof TooSlow ? { text: "within --limit", met: false } : undefined;
      print({ measure: `The rest of \`${row.name}\``, figure: `not measured: ${figure}`, target });
      if (!target) process.exitCode = 2;
    }
  }
}

new Command("npm run bench --")
  .option("--clones <folder>", "holds the repositories, each checked out as OWNER+NAME")
  .addOption(
    new Option("--rows <row...>", "what to measure").choices(Object.keys(ROWS)).default(Object.keys(ROWS), "all"),
  )
  .option("--runs <count>", "repetitions of each measurement; the median counts", positive, 1)
  .option("--limit <seconds>", "wall time after which a check is stopped", positive, 300)
  .addHelpText("after", "\nExits 0 if every target is met, 1 if one is missed, and 2 if one could not be measured.")
  .action(main)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  });
