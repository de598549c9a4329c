/** Prints the precision on unseen code. With clones, measures precision on whole repositories or recall on mutants. */
import { Command } from "commander";
import { packagePath } from "../server/workspace/assets";
import { describeError } from "../server/workspace/read";
import type { Revision } from "./accuracy/clones";
import { measurePrecision } from "./accuracy/precision";
import { describeRounds } from "./accuracy/unseen";
import { readVerdicts } from "./accuracy/verdicts";
import { projects } from "./mutants.json";
import { measureRecall, RECALL_TARGET } from "./mutants/recall";
import { repositories } from "./repositories.json";

interface Options {
  readonly clones?: string;
  readonly repository?: readonly string[];
  readonly mutants?: boolean;
}

function select<T extends Revision>(all: readonly T[], names: readonly string[] | undefined): readonly T[] {
  const known = new Set(all.map(({ repository }) => repository));
  const unknown = names?.find((name) => !known.has(name));
  if (unknown !== undefined) throw new Error(`unknown repository ${unknown}; choose from ${[...known].join(", ")}`);
  return all.filter(({ repository }) => names?.includes(repository) ?? true);
}

async function main({ clones, repository, mutants }: Options): Promise<void> {
  if (clones === undefined) {
    if (repository ?? mutants) throw new Error("--repository and --mutants need --clones");
    console.log(describeRounds(packagePath("bench", "unseen")));
    return;
  }
  process.exitCode = mutants
    ? await measureRecall(clones, select(projects, repository))
    : measurePrecision(
        clones,
        select(repositories, repository),
        readVerdicts(packagePath("bench", "verdicts"), repositories),
      );
}

new Command("npm run accuracy --")
  .description("Without options, prints the shares of the verdicts in bench/unseen.")
  .option("--clones <folder>", "holds the repositories, each as OWNER+NAME")
  .option("--repository <owner/name...>", "measure only these (default: all)")
  .option("--mutants", "measure recall on bench/mutants.json; the clones need only contain its commits")
  .addHelpText(
    "after",
    `\nExits 1 if a finding appeared or vanished, or if under ${100 * RECALL_TARGET}% of the mutants are flagged,` +
      "\nand 2 if something could not be checked.",
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(main)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(describeError(error));
    process.exitCode = 2;
  });
