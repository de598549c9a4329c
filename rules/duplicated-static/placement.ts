/** Finds the place before a piece of code where a definition with external linkage can stand. */
import type { Range } from "../../analysis/facts/span";
import type { Program } from "../../analysis/program/program";
import { Lexer } from "../../analysis/syntax/lexer";
import { aboveComments, lineStart, nextLine } from "../fixing/style";

export interface Placement {
  /** The start of a line. */
  readonly offset: number;
  /** The namespaces around it, as in "::a::b::"; empty at global scope. */
  readonly qualifier: string;
  /** The number of `#if` arms around it, without the include guard. */
  readonly depth: number;
}

interface Start {
  readonly offset: number;
  /** Where each open `#if` arm began. */
  readonly arms: readonly number[];
}

/** An open brace. `names` is set for a named namespace or a linkage block, in which the definition may stay. */
interface Brace {
  readonly start: Start;
  readonly names?: readonly string[];
}

/** Outside functions, classes, macros and unnamed namespaces; `undefined` if the `#if` arms do not allow it. */
export function placeOutside(program: Program, at: Range): Placement | undefined {
  const text = program.sources.text(at.file) ?? "";
  const lexer = new Lexer(text, 0, at.start + 1);
  let braces: Brace[] = [];
  let arms: readonly number[] = [];
  /** The open braces at each `#if`, which every arm starts from. */
  const saved: Brace[][] = [];
  let start: Start | undefined;
  let words: string[] = [];
  for (let token = lexer.next(); token; token = lexer.next()) {
    if (token.text === "#") {
      let end = nextLine(text, token.start);
      while (end < text.length && /\\\s*$/.test(text.slice(lineStart(text, end - 2), end))) end = nextLine(text, end);
      const directive = /^#\s*(\w*)/.exec(text.slice(token.start, end))?.[1] ?? "";
      if (end > at.start) start ??= { offset: token.start, arms };
      if (directive.startsWith("if")) saved.push([...braces]);
      else if (directive.startsWith("el")) braces = [...(saved.at(-1) ?? braces)];
      else if (directive === "endif") saved.pop();
      if (/^(el|endif)/.test(directive)) arms = arms.slice(0, -1);
      if (/^(el|if)/.test(directive)) arms = [...arms, token.start];
      lexer.at = Math.min(end, lexer.end);
      continue;
    }
    start ??= { offset: token.start, arms };
    if (token.text === "{") braces.push({ start, names: transparentNames(program, words) });
    else if (token.text === "}") braces.pop();
    if (token.start < at.start && "{};".includes(token.text)) [start, words] = [undefined, []];
    else words.push(token.text);
  }
  const closed = braces.findIndex(({ names }) => !names);
  const place = braces[closed]?.start ?? start;
  if (!place || place.arms.some((arm, index) => arms[index] !== arm)) return undefined;
  const lineIsShared = /[;{}]/.test(text.slice(lineStart(text, place.offset), place.offset));
  if (lineIsShared) return undefined;
  const names = braces.slice(0, closed < 0 ? undefined : closed).flatMap((brace) => brace.names ?? []);
  const guard = program.sources.directives(at.file).guarded && !/#\s*pragma\s+once/.test(text) ? 1 : 0;
  const above = aboveComments(text, place.offset);
  return {
    // A comment at the very top is about the file.
    offset: above === 0 ? lineStart(text, place.offset) : above,
    qualifier: names.length > 0 ? `::${names.join("::")}::` : "",
    depth: Math.max(0, place.arms.length - guard),
  };
}

function transparentNames(program: Program, words: readonly string[]): string[] | undefined {
  if (words.length === 2 && words[0] === "extern") return [];
  const names = words.slice(words.lastIndexOf("namespace") + 1).filter((word) => word !== "::");
  // A namespace that a macro names may differ from copy to copy.
  const fixed = (name: string): boolean =>
    /[a-z]/.test(name) && program.sources.filesDefining("macro", name).length === 0;
  return words.includes("namespace") && names.length > 0 && names.every(fixed) ? names : undefined;
}
