import type { Program } from "../../../analysis/program/program";
import { freshName } from "../../fixing/style";

/** A name made of a symbol's and of more words, in the case that the symbol or the code around it uses. */
export function nameAfter(symbol: string, text: string, ...words: readonly string[]): string {
  const count = (pattern: RegExp): number =>
    text.replace(/\b(cuda|cu|hip|block|thread|grid)[A-Z]\w*|\b\w+_(t|guard|cast)\b/g, "").match(pattern)?.length ?? 0;
  const snake =
    /[^_]_[^_]/.test(symbol) || (!/[a-z][A-Z]/.test(symbol) && count(/[a-z]_[a-z]/g) > count(/[a-z][A-Z][a-z]/g));
  const stem = symbol.replace(/_+$/, "");
  return snake ? [stem, ...words].join("_") : stem + words.map(capitalised).join("");
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** A name that no file of the workspace holds. */
export function unusedName({ sources }: Program, wanted: string): string {
  const holds = (file: string, name: string): boolean => new RegExp(`\\b${name}\\b`).test(sources.text(file) ?? "");
  return freshName(wanted, (name) => sources.filesMentioning(name).some((file) => holds(file, name)));
}
