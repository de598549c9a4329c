/** Reads the parts of a declaration that come before its braces: template parameters, class heads, enumerators. */
import type { Type } from "../facts/code";
import type { TemplateParameter } from "../facts/outline";
import { evaluate } from "./condition";
import { readDeclarator, readType } from "./declarator";
import { ATTRIBUTES, CLASS_KEYS } from "./keywords";
import { type QualifiedName, readName, startsName } from "./names";
import type { Run } from "./run";
import { isMacroLike } from "./token";

export interface TemplateHead {
  readonly parameters: readonly TemplateParameter[] | undefined;
  readonly end: number;
}

export function readTemplateHead(run: Run): TemplateHead {
  let parameters: TemplateParameter[] | undefined;
  let at = 0;
  while (run.text(at) === "template" && run.text(at + 1) === "<") {
    const close = run.closingAngle(at + 1, run.length);
    if (close < 0) break;
    parameters ??= [];
    for (const [start, end] of run.split(at + 2, close)) {
      const equals = run.find("=", start, end);
      const named = equals - start > 1 && run.isWord(equals - 1) && !/^(?:typename|class)$/.test(run.text(equals - 1));
      const name = named && run.text(equals - 2) !== "::" ? run.text(equals - 1) : "";
      parameters.push(equals < end ? { name, fallback: readType(run, equals + 1, end) } : { name });
    }
    at = skipRequires(run, close + 1);
  }
  return { parameters, end: at };
}

function skipRequires(run: Run, start: number): number {
  let at = start;
  for (let joiner = /^requires$/; joiner.test(run.text(at)); joiner = /^(?:&&|\|\|)$/) {
    at = startsName(run, at + 1) ? readName(run, at + 1, run.length).end : run.after(at + 1);
  }
  return at;
}

export interface ClassHead {
  /** Where `class`, `struct`, `union` or `enum` stands. */
  readonly key: number;
  readonly name: QualifiedName | undefined;
  readonly bases: readonly Type[];
}

/** Undefined if the run is something else that names a class, as `struct point origin()` does. */
export function readClassHead(run: Run, start: number, end: number): ClassHead | undefined {
  let key = start;
  while (key < end && !CLASS_KEYS.has(run.text(key)) && run.text(key) !== "enum") {
    if (run.text(key) === "=" || run.text(key) === "<") return undefined;
    key = run.after(key);
  }
  if (key >= end) return undefined;
  const names: QualifiedName[] = [];
  let at = run.text(key) === "enum" && CLASS_KEYS.has(run.text(key + 1)) ? key + 2 : key + 1;
  while (at < end && run.text(at) !== ":") {
    const text = run.text(at);
    if (text === "[" && run.text(at + 1) === "[") at = run.after(at);
    else if (!startsName(run, at)) return undefined;
    else if (run.text(at + 1) === "(") {
      if (!ATTRIBUTES.has(text) && (!isMacroLike(text) || names.some((name) => !isMacroLike(name.name))))
        return undefined;
      at = run.after(at + 1);
    } else {
      const name = readName(run, at, end);
      if (name.name !== "final" || names.length === 0) names.push(name);
      at = name.end;
    }
  }
  const bases = run.split(at + 1, end).map(([from, to]) => {
    let type = from;
    while (/^(?:public|protected|private|virtual)$/.test(run.text(type))) type++;
    return readDeclarator(run, type, to).type;
  });
  return { key, name: names.findLast((name) => !isMacroLike(name.name)) ?? names.at(-1), bases };
}

/** The enumerators in a run that holds the braces of an enumeration: where each name is, and its value. */
export function readEnumerators(run: Run): { readonly at: number; readonly end: number; readonly value?: number }[] {
  const values = new Map<string, number | undefined>();
  let value: number | undefined = -1;
  return run.split(1, run.partner(0)).flatMap(([at, end]) => {
    if (!run.isWord(at)) return [];
    const equals = run.find("=", at, end);
    if (equals < end) value = evaluate(run.joined(equals + 1, end), (name) => values.get(name));
    else if (value !== undefined) value++;
    values.set(run.text(at), value);
    return [value === undefined ? { at, end } : { at, end, value }];
  });
}
