/** Compiler command lines. */
import type { Compilation } from "./builds";

export const PER_THREAD_FLAG =
  /--?(?:fgpu-)?default-stream["']?[\s=;,\\]{1,80}["']?per-thread|\b(?:CUDA|HIP)_API_PER_THREAD_DEFAULT_STREAM\b/;

const OPTION_FILES =
  /(?:(?<=[\s"'=:(])@(?=[^\s"']{0,200}\.\w)|(?:--options-file|-optf)["']?[\s=;,]{1,80}\\?["']?)((?:\$[({]\w+[)}]|[\w.,+~/\\-])+)/g;

/** Splits shell text into commands, and those into words. A backslash escapes only quotes, for Windows paths' sake. */
export function shellCommands(text: string): string[][] {
  const commands: string[][] = [];
  let words: string[] = [];
  let word = "";
  let quote = "";
  for (const [piece] of `${text}\n`.matchAll(/[^\s"'\\;&|]+|\\["']|[^]/g)) {
    if (piece.length === 2 && piece.startsWith("\\")) word += piece.charAt(1);
    else if (piece === quote) quote = "";
    else if (quote && piece !== "\n") word += piece;
    else if (piece === '"' || piece === "'") quote = piece;
    else if (!/^[\s;&|]$/.test(piece)) word += piece;
    else {
      if (word) words.push(word);
      word = quote = "";
      if (/[\n;&|]/.test(piece) && words.length > 0) {
        commands.push(words);
        words = [];
      }
    }
  }
  return commands;
}

export function readFlags(words: readonly string[]): Pick<Compilation, "defines" | "perThread" | "optionFiles"> {
  const defines = new Map<string, string>();
  words.forEach((word, index) => {
    const flag = /^(?:[-/]([DU])|--define-macro=?)(.*)$/s.exec(word);
    const macro = flag && /^([A-Za-z_]\w*)(?:\([^)]*\))?(?:=(.*))?$/s.exec(flag[2] || (words[index + 1] ?? ""));
    if (!macro?.[1]) return;
    if (flag?.[1] === "U") defines.delete(macro[1]);
    else defines.set(macro[1], macro[2] ?? "1");
  });
  const others = words.filter((word) => !word.includes("_API_PER_THREAD"));
  return {
    defines: Object.fromEntries(defines),
    perThread: PER_THREAD_FLAG.test([...others, ...defines.keys()].join(" ")),
    optionFiles: optionFilesOf(words.join(" ")),
  };
}

/** The response files in command lines, as `@FILE` or after nvcc's `--options-file`, less any leading variable. */
export function optionFilesOf(text: string): string[] {
  return Array.from(text.matchAll(OPTION_FILES), ([, list = ""]) => list.split(","))
    .flat()
    .map((path) =>
      path
        .replace(/\\+/g, "/")
        .replace(/^.*[)}]\/?/, "")
        .replace(/\/$/, ""),
    );
}

/** The file that a command writes. */
export function outputOf(words: readonly string[]): string | undefined {
  const index = words.indexOf("-o");
  return index >= 0 ? words[index + 1] : words.find((word) => /^[-/]Fo./.test(word))?.slice(3);
}

/** It stops at an object file. */
export function compilesOnly(words: readonly string[]): boolean {
  return words.some((word) => /^(-c|\/c|-dc|--compile|--device-c)$/.test(word));
}
