/** Finds the statics that are spelled in a file. The text decides what is worth a parse. */
import type { FunctionFact, MacroFact, VariableFact } from "../../analysis/facts/outline";
import type { Span } from "../../analysis/facts/span";
import { isUnit } from "../../analysis/file-kinds";
import { isDeviceOnly } from "../../analysis/program/calls";
import type { Program } from "../../analysis/program/program";
import { lineStart, lineStop, logicalLineStart, spelling } from "../fixing/style";
import { type Static, Statics } from "./statics";

/** One declaration in the source. A macro's has an instance for each expansion. */
export interface Candidate {
  readonly instances: readonly [Static, ...Static[]];
  /** The text around its name suggests a lock or a flag. */
  readonly mayGuard: boolean;
}

const DECLARATION = /\bstatic\s[^;=(){}]{1,300}[;={(]/g;
const LOCKING = /mutex|mtx|lock|once|sem(aphore|_)|spin|atomic|critical|__sync|exchange|acquire|test_and_set/i;
const NOT_LOCKS = /[bc]lock/gi;
/** Declarations that have static storage, and perhaps internal linkage, without the keyword. */
const WITHOUT_KEYWORD = /\bnamespace\s*\{|\btemplate\s*<[^;{}()]*>[\s\w:]*\b(\w*mutex|once_flag)\s+\w+\s*[;{]/;
const MOST_EXPANSIONS = 32;
const MOST_MENTIONS = 40;

export function candidatesIn(program: Program, file: string, mayBeTemplated: () => boolean): Candidate[] {
  const text = program.sources.text(file) ?? "";
  const guards = new Set<string>();
  const others = new Set<string>();
  const macros = new Map<MacroFact, boolean>();
  for (const { 0: declaration, index } of text.matchAll(DECLARATION)) {
    const made = declaration.includes("auto") ? text.slice(index, lineStop(text, index + declaration.length + 1)) : "";
    const locking = LOCKING.test((declaration + made).replace(NOT_LOCKS, ""));
    const isCall = declaration.endsWith("(");
    if (isCall && !/(semaphore|atomic|_ptr)\b[^(]*\w\s*\($/.test(declaration)) continue;
    if (
      /\b(constexpr|thread_local|__shared__)\b/.test(declaration) ||
      (/\bconst\b/.test(declaration) && !locking && !declaration.includes("auto"))
    )
      continue;
    const name = /(\w+)\s*(\[[^]*)?.$/.exec(declaration)?.[1] ?? "";
    const mayGuard = locking || usedAsGuard(text, name);
    const start = logicalLineStart(text, index);
    if (/^\s*#/.test(text.slice(start, start + 40))) {
      const macro = program.sources.directives(file).macros.find(({ at }) => at.start <= index && index < at.end);
      if (macro) macros.set(macro, mayGuard || LOCKING.test(macro.body) || (macros.get(macro) ?? false));
    } else if (mayGuard) guards.add(name);
    else if (start < index && !isCall) others.add(name);
    // Later declarators, as in `static int count = 0, done = 0;`.
    for (const [, later = ""] of text.slice(index, lineStop(text, index)).matchAll(/,\s*(\w+)\s*(?=[=,;])/g)) {
      if (locking || (/^\D/.test(later) && usedAsGuard(text, later))) guards.add(later);
    }
  }
  const names = [...guards, ...(others.size > 0 && mayBeTemplated() ? others : [])];
  const found = new Map<Static["variable"], Static>();
  const take = (functions: readonly FunctionFact[], variables: readonly VariableFact[]): void => {
    for (const item of staticsOf(program, functions, variables)) {
      if (spelling(item.variable.at).file === file) found.set(item.variable, item);
    }
  };
  for (const name of names)
    take(program.sources.functionsUsing(file, name), program.names.inFile("variable", name, file));
  if (WITHOUT_KEYWORD.test(text) && (!isUnit(file) || LOCKING.test(text))) {
    const variables = program.sources
      .outline(file)
      .variables.filter(
        ({ name, type }) => LOCKING.test(type.name + (type.args[0]?.name ?? "")) || usedAsGuard(text, name),
      );
    for (const { name } of variables) guards.add(name);
    take([], variables);
  }
  for (const [macro, mayGuard] of macros) {
    const limit = found.size + (mayGuard ? MOST_EXPANSIONS : 2);
    for (const user of filesExpanding(program, macro)) {
      const functions = program.sources.functionsUsing(user, "static");
      if (mayGuard) take([], program.sources.outline(user).variables);
      for (const fn of functions) if (found.size < limit && (fn.bodyAt?.macro ?? mayGuard)) take([fn], []);
      if (found.size >= limit) break;
    }
  }
  const inGuardMacro = ({ macro }: Span): boolean =>
    [...macros].some(([{ name }, mayGuard]) => mayGuard && name === macro?.name);
  return grouped([...found.values()]).map((instances) => {
    const { name, at } = instances[0].variable;
    return { instances, mayGuard: guards.has(name) || inGuardMacro(at) };
  });
}

/** Whether a name is locked, or both tested and set to a constant. */
function usedAsGuard(text: string, name: string): boolean {
  let [tested, set, mentions] = [false, false, 0];
  for (
    let at = text.indexOf(name);
    name && at >= 0 && mentions < MOST_MENTIONS;
    at = text.indexOf(name, at + name.length)
  ) {
    if (/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))) continue;
    mentions++;
    const before = text.slice(Math.max(lineStart(text, at), at - 120), at);
    const after = text.slice(at + name.length, at + name.length + 40);
    if (/^\s*(\.|->)\s*(try_)?(lock|acquire)\b/.test(after)) return true;
    if (/[({][\s&*]*$/.test(before) && LOCKING.test(before.replace(NOT_LOCKS, ""))) return true;
    if (/^\s*[\w:<>]+\s+\w+\s*[({]&?$/.test(before) && !/^\s*return/.test(before) && /^[)}];/.test(after)) return true;
    if (/\breturn\s*[&*]?$/.test(before) && text.includes("unlock")) return true;
    tested ||= /\b(if|while)\s*\(/.test(before);
    set ||= /^\s*=\s*(\d|true|false)\w*\s*;/i.test(after) && !/\bstatic\b/.test(before) && mentions > 1;
  }
  return tested && set;
}

/** The files that name a macro, or another macro that names it. */
function* filesExpanding({ sources }: Program, macro: MacroFact): Generator<string> {
  const names = new Set([macro.name]);
  const seen = new Set<string>();
  for (const name of names) {
    for (const file of sources.filesMentioning(name)) {
      const word = new RegExp(`\\b${name.replaceAll("$", "\\$")}\\b`);
      for (const outer of sources.directives(file).macros) if (word.test(outer.body)) names.add(outer.name);
      if (!seen.has(file)) yield file;
      seen.add(file);
    }
  }
}

function staticsOf(program: Program, functions: readonly FunctionFact[], variables: readonly VariableFact[]): Static[] {
  const statics = program.shared(Statics);
  const locals = functions
    .filter((fn) => !isDeviceOnly(fn) && program.sources.words(fn).all.has("static"))
    .flatMap((home) => [...statics.steps(home).declarations.keys()].map((variable) => ({ variable, home })))
    .filter(({ variable }) => variable.specifiers.includes("static"));
  const globals = variables
    .filter((fact) => (fact.owner ? fact.specifiers.includes("static") : fact.internal || fact.template))
    .map((fact) => ({ variable: fact, home: fact }));
  return [...locals, ...globals].filter(
    (item) => !item.variable.specifiers.includes("thread_local") && !statics.isAlias(item),
  );
}

/** The expansions of one declarator go together. */
function grouped(items: readonly Static[]): [Static, ...Static[]][] {
  const groups = new Map<string, [Static, ...Static[]]>();
  for (const item of items) {
    const { at, nameAt } = item.variable;
    const key = `${spelling(at).start} ${at.macro && !nameAt.macro ? "" : spelling(nameAt).start}`;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}
