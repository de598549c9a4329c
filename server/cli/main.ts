#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { productVersion } from "../workspace/assets";
import { registerCheck } from "./check-command";
import { tuneEngine } from "./engine";
import { registerInspect } from "./inspect-command";
import { EXIT, UsageError, complain, guardOutput, printable } from "./terminal";

/** Each command's code is loaded when it runs: start-up is a large share of a check's time. */
async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("fencelint")
    .description("Finds missing ordering and sharing hazards in CUDA, HIP, SYCL and threaded C and C++.")
    .version(productVersion())
    .configureOutput({
      writeOut: (text) => {
        guardOutput();
        process.stdout.write(text);
      },
      outputError: (text, write) => write(text.split("\n").map(printable).join("\n")),
    })
    .exitOverride();

  for (const command of [registerCheck(program), registerInspect(program)]) {
    command.hook("preAction", () => {
      guardOutput();
      tuneEngine("check");
    });
  }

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
