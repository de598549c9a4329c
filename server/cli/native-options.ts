/** The flags that `fixtures` and `shake` share. */
import { InvalidArgumentError, Option } from "commander";

export interface FormatFlags {
  readonly format: "text" | "json";
}

export interface BuildFlags {
  readonly nvcc?: string;
  readonly launcher?: string;
  readonly cache?: string;
}

export function formatOption(): Option {
  return new Option("--format <format>", "how to print the results").choices(["text", "json"]).default("text");
}

export function buildOptions(): Option[] {
  return [
    new Option("--nvcc <program>", "the CUDA compiler (default: under CUDA_PATH or CUDA_HOME, or on PATH)"),
    new Option("--launcher <command>", 'run GPU programs through this, such as "srun --gpus=1"'),
    new Option("--cache <folder>", "where to keep builds (default: your cache folder)"),
  ];
}

export function wholeNumber(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}
