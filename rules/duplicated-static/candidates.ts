/** Finds the statics that are spelled in a file and may have copies. The text decides what is worth a parse. */
import type { FunctionFact, MacroFact, VariableFact } from "../../analysis/facts/outline";
import { spanKey } from "../../analysis/facts/span";
import { isDeviceOnly } from "../../analysis/program/calls";
import type { Program } from "../../analysis/program/program";
import { Uncommented } from "../../analysis/syntax/uncommented";
import { inMacroDefinition, spelling } from "../fixing/style";
import { FileCopies, namesFunctionByMacro } from "./file-copies";
import { GENERIC, isLambda, lambdaNamed } from "./lambdas";
import { keywordlessMentionsIn, type Mention, mentionsIn, suggestsLock } from "./mentions";
import { type Head, namespaceNames, Skim } from "../fixing/skim";
import { declaringMacro, isDeclaredByName, type Static, Statics } from "./statics";

/** One declaration in the source. A macro's has an instance for each expansion. */
export interface Candidate {
  readonly instances: readonly [Static, ...Static[]];
  /** The text around its name suggests a lock or a flag. */
  readonly mayGuard: boolean;
}

const MOST_EXPANSIONS = 16;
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

  const skim = new Skim(text);
  const macros = text.includes("define") ? mentions.filter(({ offset }) => inMacroDefinition(text, offset)) : [];
  const plain = [...mentions, ...keywordless].filter((other) => !macros.includes(other));
  const guards = new Map<string, boolean>();
  for (const mention of plain.sort((a, b) => a.offset - b.offset)) {
    const mayGuard = mention.locking || (guards.get(mention.name) ?? mention.mayGuard());
    if (!mention.locking) guards.set(mention.name, mayGuard);
    if (!mayGuard && !remarkable()) continue;
    if (!included && !templates() && !repeated()) break;
    skim.through(mention.offset);
    const heads = [...skim.braces, ...(skim.head ? [skim.head] : [])];
    const outside = skim.braces.every((head) => head.words.includes("namespace") || namespaceNames(head));
    if (outside ? !mayGuard : !skim.head?.words.includes("static")) continue;
    const copied =
      heads.some(({ words }) => words.includes("template") || GENERIC.test(words.join(" "))) ||
      (included && mayBeInternal(heads)) ||
      repeated();
    if (!copied) continue;
    const { name } = mention;
    const items = staticsOf(
      program,
      outside ? [] : [...sources.functionsUsing(file, name), ...lambdasAround(program, file, heads)],
      names.inFile("variable", name, file),
    );
    take(
      items.filter(({ variable }) => variable.name === name),
      mayGuard,
    );
  }

  for (const macro of macros.length > 0 ? sources.directives(file).macros : []) {
    const own = macros.filter(({ offset }) => macro.at.start <= offset && offset < macro.at.end);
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

/** The lambda at namespace scope that some braces belong to. */
function lambdasAround(program: Program, file: string, heads: readonly Head[]): FunctionFact[] {
  const { words = [] } = heads.find((head) => !head.words.includes("namespace")) ?? {};
  const name = words.find((_, index) => words[index + 1] === "=" && words[index + 2] === "[");
  return (name ? program.names.inFile("variable", name, file) : []).flatMap(
    (fact) => lambdaNamed(program, fact, program.sources.initialiser(fact), fact) ?? [],
  );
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
  const limit = (mayGuard ? MOST_EXPANSIONS : 2) * mentions.length;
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
    .filter((fn) => !isDeviceOnly(fn) && (isLambda(fn) || program.sources.words(fn).all.has("static")))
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
