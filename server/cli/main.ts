#!/usr/bin/env node
import { Command, CommanderError, Option } from "commander";
import { productVersion } from "../workspace/assets";
import type { CheckOptions } from "./check";
import { tuneEngine } from "./engine";
import { EXIT, UsageError, complain, guardOutput, printable } from "./terminal";

const FORMATS: readonly CheckOptions["format"][] = ["text", "json", "sarif", "github"];

/** Each command's code is loaded when it runs: start-up is a large share of a check's time. */
async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("fencelint")
    .description("Finds missing ordering and sharing hazards in CUDA, HIP, SYCL and threaded C and C++.")
    .version(productVersion())
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
    .exitOverride();

  program
    .command("check")
    .description("report hazards in files and folders")
    .argument("[path...]", "what to report on; the whole project is the context (default: the working folder)")
    .addOption(new Option("--format <format>", "how to print findings").choices(FORMATS).default("text"))
    .option("--rule <rule>", "run only this rule; may be repeated", (rule, rules?: string[]) => [
      ...(rules ?? []),
      rule,
    ])
    .addOption(new Option("--fix", "apply each finding's preferred fix").conflicts("writeBaseline"))
    .addOption(new Option("--diff", "print what --fix would change").conflicts(["fix", "writeBaseline"]))
    .addOption(
      new Option("--baseline <file>", "report only findings that are not in this file").conflicts("writeBaseline"),
    )
    .option("--write-baseline <file>", "record the current findings in this file")
    .addHelpText("after", "\nExits 0 with no errors or warnings, 1 with some, and 2 when it could not do its job.")
    .action(async (paths: string[], options: CheckOptions) => {
      guardOutput();
      process.exitCode = await (await import("./check")).check(paths, options);
    });

  program
    .command("explain")
    .description("print a rule's page, or list the rules")
    .argument("[rule]")
    .action(async (rule?: string) => {
      guardOutput();
      (await import("./explain")).explain(rule);
    });

  if (args[0] !== "check" && args[0] !== "lsp") {
    (await import("./shake")).registerShake(program);
    (await import("./fixtures")).registerFixtures(program);
  }

  program
    .command("lsp")
    .description("run the language server")
    .option("--stdio", "talk over standard input and output, which is the default")
    .option("--clientProcessId <id>", "exit when this process does")
    .action(async () => {
      tuneEngine("editor");
      (await import("../lsp/server")).startServer();
    });
  return program;
}

async function main(args: readonly string[]): Promise<void> {
  await (await createProgram(args)).parseAsync(args, { from: "user" });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof UsageError) error.lines.forEach(complain);
  else if (!(error instanceof CommanderError)) {
    `internal error: ${(error instanceof Error && error.stack) || String(error)}`.split("\n").forEach(complain);
  }
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.failed;
});
