/** A static's declaration as text that can stand somewhere else. */
import type { Arm } from "../../../analysis/facts/outline";
import type { Program } from "../../../analysis/program/program";
import { lex } from "../../../analysis/syntax/lexer";
import { spelling } from "../../fixing/style";
import { FileCopies } from "../../../analysis/queries/copies/file-copies";
import { declaringMacro, isFunction, localsOf, type Static, typedName } from "../../../analysis/queries/copies/statics";
import { templatesAround } from "../../../analysis/queries/copies/template-copies";

/** The declaration is `before + spelled + after`, without `static` and the semicolon. */
export interface Declarator {
  readonly before: string;
  /** The name as typed, which may be pasted together. */
  readonly spelled: string;
  readonly after: string;
  /** What a reference to it is declared as. */
  readonly type: string;
}

/** A static on its way out of the repeated code, with its new name and the `#if` arms that go with it. */
export interface Moved extends Declarator {
  readonly item: Static;
  readonly arms: readonly Arm[];
  readonly name: string;
}

/** `undefined` if it names something that would not be known, or not the same in every copy, at `offset`. */
export function readDeclarator(program: Program, item: Static, offset: number): Declarator | undefined {
  const { variable } = item;
  if (declaringMacro(variable) && !(variable.at.macro && variable.nameAt.macro)) return undefined;
  const [at, nameAt] = [spelling(variable.at), typedName(program, variable.nameAt)];
  const text = program.sources.text(at.file) ?? "";
  const tokens = lex(text, at.start, at.end);
  let depth = 0;
  const commas = tokens.filter((token) => {
    depth += Number("([{".includes(token.text)) - Number(")]}".includes(token.text));
    return depth === 0 && (token.text === ";" || (token.text === "," && variable.type.args.length < 2));
  });

  const stop = commas.find(({ start }) => start >= nameAt.end)?.start;
  if (stop === undefined || tokens.some((token) => token.text === "#")) return undefined;
  // A later declarator takes its type from the words before the first one's name.
  const firstStop = commas[0]?.start ?? stop;
  const firstName = tokens.findLast(
    (token, index) =>
      token.end <= firstStop &&
      token.kind === "word" &&
      !tokens.slice(0, index).some((other) => /^[=({[]$/.test(other.text)),
  );
  const typeEnd = stop === firstStop ? nameAt.start : (firstName?.start ?? nameAt.start);
  const clean = (part: string): string => part.replace(/\\?\r?\n/g, " ").replace(/\s+/g, " ");
  const before = clean(text.slice(at.start, typeEnd).replace(/\b(static|inline)\b/g, "")).trimStart();
  const after = clean(text.slice(nameAt.end, stop)).trimEnd();
  const hasComment = /\/[/*]/.test(before + after);
  if (
    hasComment ||
    /[*&]/.test(before) !== (variable.type.pointers > 0 || variable.type.reference) ||
    /[{#]/.test(before)
  )
    return undefined;
  if (lex(before + after).some(({ kind, text: word }) => kind === "word" && isOutOfReach(program, item, word, offset)))
    return undefined;
  const standard =
    /^\w*(mutex|once_flag|atomic\w*|semaphore)\b/.test(before) &&
    !/^pthread/.test(before) &&
    /using namespace std|using std::/.test(text);
  const qualified = standard ? `std::${before}` : before;
  const type = variable.type.array ? "auto" : qualified.replace(/\balignas\([^)]*\)|&/g, "").trim();
  return { before: qualified, spelled: clean(program.spelling(nameAt)), after, type: deduced(type, after) };
}

/** Spells out `auto`, which C++11 does not allow as a return type. */
function deduced(type: string, initialiser: string): string {
  const [, owner, made] = /^ = std::make_(shared|unique)<(.*)>\(\)$/.exec(initialiser) ?? [];
  const allocated = /^ = new ([\w:]+)(\(\)|\{\})?$/.exec(initialiser)?.[1];
  if (type !== "auto") return type;
  return made ? `std::${owner}_ptr<${made}>` : allocated ? `${allocated}*` : type;
}

function isOutOfReach(program: Program, { home, variable }: Static, word: string, offset: number): boolean {
  const { sources, names, types } = program;
  const { file } = spelling(variable.at);
  const macros = sources.directives(file).macros;
  const owner = isFunction(home) ? types.ownerOf(home) : home.owner;
  const locals = isFunction(home) ? [...home.params, ...localsOf(program, home).keys()] : [];
  const inner = [
    ...[home, ...templatesAround(program, home)].flatMap(({ template }) => template ?? []),
    ...locals.filter((local) => local !== variable),
    ...(owner ? [...owner.fields.filter((field) => field !== variable), ...owner.aliases] : []),
  ];
  if (inner.some(({ name }) => name === word) && word !== variable.type.name) return true;
  if ((home.template ?? []).concat(owner?.template ?? []).some(({ name }) => name === word)) return true;
  if (macros.some(({ name, params }) => name === variable.at.macro?.name && params?.includes(word))) return true;
  if (program.shared(FileCopies).includedTwice(file)?.macros.has(word)) return true;
  const declared = (["class", "alias", "variable", "enumerator", "function"] as const).flatMap((kind) => [
    ...names.inFile(kind, word, file),
  ]);
  const late = declared.some(
    (fact) => fact !== home && (fact.at.start >= offset || (fact.internal && "bases" in fact)),
  );
  return (late && word !== variable.name) || macros.some(({ name, at }) => name === word && at.start >= offset);
}
