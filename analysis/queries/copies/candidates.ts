/** Finds the statics that are spelled in a file and may have copies. The text decides what is worth a parse. */
import type { FunctionFact, MacroFact, VariableFact } from "../../facts/outline";
import { spanKey, spelling, type Range } from "../../facts/span";
import { MAX_COPYING_EXPANSIONS } from "../../limits";
import { isDeviceOnly } from "../../program/calls";
import type { Program } from "../../program/program";
import { lineStart } from "../../syntax/chars";
import { type Head, namespaceNames, Skim } from "../../syntax/skim";
import { Uncommented } from "../../syntax/uncommented";
import { FileCopies, namesFunctionByMacro } from "./file-copies";
import { GENERIC, isLambda, lambdaNamed } from "./lambdas";
import { keywordlessMentionsIn, type Mention, mentionsIn, suggestsLock } from "./mentions";
import { declaringMacro, isAlias, isDeclaredByName, localsOf, type Static } from "./statics";

/** One declaration in the source. A macro's has an instance for each expansion. */
export interface Candidate {
  readonly instances: readonly [Static, ...Static[]];
  /** The text around its name suggests a lock or a flag. */
  readonly mayGuard: boolean;
}

const FUNCTION_MACRO = /\w\s*\([^()]*\)[\s\w]*\{/;

export function candidatesIn(program: Program, file: string): Candidate[] {
  const { sources, names } = program;
  const text = sources.text(file) ?? "";
  if (!/static|namespace|template/.test(text)) return [];
  const code = new Uncommented(text);
  const mentions = [...mentionsIn(code)];
  const keywordless = [...keywordlessMentionsIn(code)];
  if (mentions.length + keywordless.length === 0) return [];
  const copies = program.shared(FileCopies);

  const included = sources.isIncluded(file);
  let known: boolean | undefined;
  const repeated = (): boolean => (known ??= copies.mayBeRepeated(file));
  // A note does not justify reading the build files for a unit in which no function is named by a macro.
  let noted: boolean | undefined;
  const remarkable = (): boolean => (noted ??= (included || namesFunctionByMacro(code.text)) && repeated());
  let generic: boolean | undefined;
  const templates = (): boolean => (generic ??= text.includes("template") || GENERIC.test(text));
  const found = new Map<Static["variable"], { item: Static; mayGuard: boolean }>();
  const take = (items: readonly Static[], mayGuard: boolean): void => {
    for (const item of items) {
      if ((declaringMacro(item.variable) ?? item.variable.at).file === file && !found.get(item.variable)?.mayGuard)
        found.set(item.variable, { item, mayGuard });
    }
  };

  const mayBeInMacro = ({ offset }: Mention): boolean => {
    const start = lineStart(text, offset);
    return /#\s*define/.test(text.slice(start, offset)) || /\\\s*$/.test(text.slice(Math.max(0, start - 4), start));
  };
  const macros = mentions.some(mayBeInMacro) ? sources.directives(file).macros : [];
  const plain = [...mentions, ...keywordless].filter(({ offset }) => !macros.some(({ at }) => holds(at, offset)));
  const skim = new Skim(text);
  const guards = new Map<string, boolean>();
  for (const mention of plain.sort((a, b) => a.offset - b.offset)) {
    const mayGuard = mention.locking || (guards.get(mention.name) ?? mention.mayGuard());
    if (!mention.locking) guards.set(mention.name, mayGuard);
    if (!mayGuard && !remarkable()) continue;
    if (!included && !templates() && !repeated()) break;
    const { name, offset } = mention;
    // Outside functions only guards matter, and inside them only statics. That is told without an outline.
    skim.through(offset);
    const outside = skim.braces.every((head) => head.words.includes("namespace") || namespaceNames(head));
    if (outside ? !mayGuard : !skim.head?.words.includes("static")) continue;
    const heads = [...skim.braces, ...(skim.head ? [skim.head] : [])];
    const isGeneric = heads.some(({ words }) => words.includes("template") || GENERIC.test(words.join(" ")));
    if (!isGeneric && !(included && mayBeInternal(heads)) && !repeated()) continue;
    const functions = functionsAround(program, file, offset);
    const variables = functions.length === 0 && mayGuard ? names.inFile("variable", name, file) : [];
    const items = staticsOf(program, functions, variables);
    take(
      items.filter(({ variable }) => variable.name === name),
      mayGuard,
    );
  }

  for (const macro of macros) {
    const own = mentions.filter(({ offset }) => holds(macro.at, offset));
    const pasted = own.length > 0 && macro.body.includes("##") && suggestsLock(macro.body);
    const mayGuard = pasted || own.some((mention) => mention.mayGuard());
    if (mayGuard || (own.length > 0 && FUNCTION_MACRO.test(macro.body)))
      take(expansions(program, macro, own, mayGuard), mayGuard);
  }
  return grouped(
    program,
    [...found.values()].map(({ item }) => item),
  ).map((instances) => ({
    instances,
    mayGuard: found.get(instances[0].variable)?.mayGuard ?? false,
  }));
}

export function macroAround({ sources }: Program, file: string, offset: number): MacroFact | undefined {
  return sources.directives(file).macros.find(({ at }) => holds(at, offset));
}

function holds(at: Range | undefined, offset: number): boolean {
  return at !== undefined && at.start <= offset && offset < at.end;
}

/** The function, or the lambda at namespace scope, that an offset stands in. `#if` arms may give it several heads. */
export function functionsAround(program: Program, file: string, offset: number): FunctionFact[] {
  const { functions, variables } = program.sources.outline(file);
  return [
    ...functions.filter(({ bodyAt }) => holds(bodyAt, offset)),
    ...variables
      .filter(({ initAt }) => holds(initAt, offset))
      .flatMap((fact) => lambdaNamed(program, fact, program.sources.initialiser(fact), fact) ?? []),
  ];
}

/** The outermost declaration says `static`, perhaps through a macro, or stands in an unnamed namespace. */
function mayBeInternal(heads: readonly Head[]): boolean {
  const words = heads.find((head) => !namespaceNames(head))?.words ?? [];
  const specifiers = words.slice(0, words.includes("(") ? words.indexOf("(") : undefined);
  if (specifiers.some((word) => /^(class|struct|union)$/.test(word))) return false;
  return specifiers.at(-1) === "namespace" || specifiers.some((word) => /^(static|[A-Z_][A-Z\d_]{2,})$/.test(word));
}

/** The statics that a macro's first expansions declare. Two are enough to tell that there are copies. */
function expansions(program: Program, macro: MacroFact, mentions: readonly Mention[], mayGuard: boolean): Static[] {
  const { sources } = program;
  const found: Static[] = [];
  const limit = (mayGuard ? MAX_COPYING_EXPANSIONS : 2) * mentions.length;
  const own = ({ variable }: Static): boolean => declaringMacro(variable)?.name === macro.name;
  const word = macro.body.includes("##") || mentions.length > 1 ? "static" : (mentions[0]?.name ?? "");
  for (const file of filesExpanding(program, macro)) {
    if (mayGuard) found.push(...staticsOf(program, [], sources.outline(file).variables).filter(own));
    for (const fn of sources.functionsUsing(file, macro.params?.includes(word) ? "static" : word)) {
      if (found.length < limit && (mayGuard || fn.bodyAt?.macro))
        found.push(...staticsOf(program, [fn], []).filter(own));
    }
    if (found.length >= limit) break;
  }
  return found;
}

/** The files that name a macro, or another macro that names it. */
export function* filesExpanding({ sources }: Program, macro: MacroFact): Generator<string> {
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
  const locals = functions
    .filter((fn) => !isDeviceOnly(fn) && (isLambda(fn) || program.sources.words(fn).all.has("static")))
    .flatMap((home) => [...localsOf(program, home).keys()].map((variable) => ({ variable, home })))
    .filter(({ variable }) => variable.specifiers.includes("static"));
  const globals = variables
    .filter((fact) => (fact.owner ? fact.specifiers.includes("static") : fact.internal || fact.template))
    .map((fact) => ({ variable: fact, home: fact }));
  return [...locals, ...globals].filter(
    (item) => !item.variable.specifiers.includes("thread_local") && !isAlias(program, item),
  );
}

/** The expansions of one declarator go together. */
function grouped(program: Program, items: readonly Static[]): [Static, ...Static[]][] {
  const groups = new Map<string, [Static, ...Static[]]>();
  for (const item of items) {
    const { at, nameAt } = item.variable;
    const key =
      isDeclaredByName(program, item) || !at.macro
        ? spanKey(nameAt)
        : `${spelling(at).start} ${nameAt.macro ? spelling(nameAt).start : ""}`;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}
