/** Qualified names, such as `a::b<T>::operator()`. */
import type { Run } from "./run";
import { spell } from "./token";

/** A stretch of a run. */
export type Part = readonly [start: number, end: number];

export interface QualifiedName {
  readonly name: string;
  readonly scope: readonly string[];
  /** What stands between the angle brackets of the last name, and of the last qualifier that has any. */
  readonly args: Part | undefined;
  readonly scopeArgs: Part | undefined;
  readonly start: number;
  /** Where the last name is, without its template arguments. */
  readonly last: Part;
  readonly end: number;
}

export const NO_SCOPE: readonly string[] = [];

export function startsName(run: Run, at: number): boolean {
  return run.isWord(at) || (run.text(at) === "::" && run.isWord(at + 1));
}

/** `isTemplate` says whether the `<` and `>` at these places enclose arguments, or compare. */
export function readName(
  run: Run,
  start: number,
  end: number,
  isTemplate?: (open: number, close: number) => boolean,
): QualifiedName {
  let scope = NO_SCOPE;
  let scopeArgs: Part | undefined;
  for (let at = run.text(start) === "::" ? start + 1 : start; ; at++) {
    if (run.text(at) === "template" && run.isWord(at + 1)) at++;
    const from = at;
    let name = run.text(at++);
    if (name === "~") name += run.text(at++);
    else if (name === "operator" && at < end) {
      at = operatorEnd(run, at, end);
      if (at > from + 1) name += (run.isWord(from + 1) ? " " : "") + spell(run.tokens.slice(from + 1, at));
    }
    const last: Part = [from, at];
    let args: Part | undefined;
    const close = run.text(at) === "<" ? run.closingAngle(at, end) : -1;
    if (close >= 0 && (!isTemplate || isTemplate(at, close))) {
      args = [at + 1, close];
      at = close + 1;
    }
    const goesOn = at + 1 < end && run.text(at) === "::" && (run.isWord(at + 1) || run.text(at + 1) === "~");
    if (!goesOn || scope.length > 64) return { name, scope, args, scopeArgs, start, last, end: at };
    scope = [...scope, name];
    scopeArgs = args ?? scopeArgs;
  }
}

/** In C, `operator` is an ordinary name, and no parameter list follows it closely. */
function operatorEnd(run: Run, from: number, end: number): number {
  if (run.text(from) === "(") return run.text(from + 1) === ")" && run.text(from + 2) === "(" ? from + 2 : from;
  if (!run.isWord(from) && run.at(from).kind !== "punct" && run.at(from).kind !== "string") return from;
  const limit = Math.min(end, from + (run.isWord(from) ? 32 : 3));
  const open = run.find("(", from, limit + 1);
  return run.text(open) === "(" ? open : from;
}
