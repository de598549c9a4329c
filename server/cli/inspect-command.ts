import { type Command, Option } from "commander";
import type { InspectOptions } from "./inspect";

export function registerInspect(program: Command): Command {
  return program
    .command("inspect")
    .description("say of each copy, launch and wait whether it is safe, flagged or unknown, and why")
    .argument("<path[:line]>", "a source file, or one line of it")
    .addOption(new Option("--format <format>", "how to print the answers").choices(["text", "json"]).default("text"))
    .option("--baseline <file>", "mark the findings that are in this file")
    .option("--no-cache", "neither read nor write the cache of results")
    .action(async (spot: string, options: InspectOptions) => (await import("./inspect")).inspect(spot, options));
}
