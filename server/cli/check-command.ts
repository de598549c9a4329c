import { type Command, InvalidArgumentError, Option } from "commander";
import type { CheckOptions, Spot } from "./check";

const FORMATS: readonly CheckOptions["format"][] = ["text", "concise", "json", "sarif", "github", "markdown", "html"];

export function registerCheck(program: Command): Command {
  const noWriting = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts("writeBaseline");
  return program
    .command("check")
    .description("report hazards in files and folders")
    .argument("[path...]", "what to report on; the whole project is the context (default: the working folder)")
    .addOption(new Option("--format <format>", "how to print findings").choices(FORMATS).default("text"))
    .option("--verbose", "print notes and all the evidence in full")
    .option("--rule <rule>", "run only this rule; may be repeated", (rule, rules?: string[]) => [
      ...(rules ?? []),
      rule,
    ])
    .addOption(noWriting("--since <ref>", "report only findings that this git commit does not have"))
    .addOption(noWriting("--fix", "apply each finding's preferred fix"))
    .addOption(noWriting("--diff", "print what --fix would change").conflicts("fix"))
    .option("--only <path:line>", "with --fix or --diff: fix just the finding on this line", parseSpot)
    .option("--fix-kind <kind>", "with --fix or --diff: take only fixes of this kind")
    .addOption(noWriting("--baseline <file>", "report only findings that are not in this file"))
    .option("--write-baseline <file>", "record the current findings in this file")
    .option("--no-cache", "neither read nor write the cache of results")
    .addHelpText("after", "\nExits 0 with no errors or warnings, 1 with some, and 2 when it could not do its job.")
    .action(async (paths: string[], options: CheckOptions) => {
      process.exitCode = await (await import("./check")).check(paths, options);
    });
}

/** A column may follow, so that a place can be pasted from the output. */
export function spotIn(text: string): Spot | undefined {
  const [, path, line] = /^(.+?):([1-9]\d*)(?::\d+)?:?$/s.exec(text) ?? [];
  return path === undefined ? undefined : { path, line: Number(line) };
}

function parseSpot(text: string): Spot {
  const spot = spotIn(text);
  if (!spot) throw new InvalidArgumentError("Write it as PATH:LINE, such as src/blur.cu:12.");
  return spot;
}
