/** Text edits that look as if the file's author had made them. */
import { spelling, type Range } from "../../analysis/facts/span";
import type { Edit } from "../rule";

/** The line end that the file uses most. */
export function lineEnd(text: string): string {
  const all = text.split("\n").length - 1;
  const crlf = text.split("\r\n").length - 1;
  if (all === 0 && text.includes("\r")) return "\r";
  return crlf * 2 > all ? "\r\n" : "\n";
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !"\r\n\uFEFF".includes(text.charAt(start - 1))) start--;
  return start;
}

/** Where the line that holds `offset` ends, before its line end. */
export function lineStop(text: string, offset: number): number {
  let stop = offset;
  while (stop < text.length && !"\r\n".includes(text.charAt(stop))) stop++;
  return stop;
}

/** Where the line after the one that holds `offset` starts. */
export function nextLine(text: string, offset: number): number {
  const stop = lineStop(text, offset);
  return Math.min(text.length, stop + (text.startsWith("\r\n", stop) ? 2 : 1));
}

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), lineStop(text, offset)))?.[0] ?? "";
}

/** One level of indentation: the commonest step after a line that opens a brace. */
export function indentUnit(text: string): string {
  const counts = new Map<string, number>();
  for (const [, outer = "", inner = ""] of text.matchAll(/^([ \t]*)\S.*\{[ \t\\]*[\r\n]+(?=([ \t]+)[^\s#])/gm)) {
    const step = inner.startsWith(outer) ? inner.slice(outer.length) : "";
    if (step) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "    ";
}

/** Where the line that holds `offset` starts, counting lines that backslashes join as one. */
function logicalLineStart(text: string, offset: number): number {
  let start = lineStart(text, offset);
  while (/\\(\r\n?|\n)$/.test(text.slice(Math.max(0, start - 3), start))) {
    start = lineStart(text, text.lastIndexOf("\\", start - 1));
  }
  return start;
}

function inMacroDefinition(text: string, offset: number): boolean {
  const start = logicalLineStart(text, offset);
  return /^\s*#\s*define\b/.test(text.slice(start, lineStop(text, start)));
}

export { spelling };

/**
 * Puts statements, one for each of `lines`, before and after the statement at `at`. `braceless` says that it is the
 * whole body of an `if` or a loop, which then gets braces. Works in a macro's body too.
 */
export function surround(
  text: string,
  at: Range,
  lines: { readonly before?: readonly string[]; readonly after?: readonly string[] },
  braceless: boolean = false,
): Edit[] {
  const { before = [], after = [] } = lines;
  const insert = (offset: number, added: string): Edit => ({ file: at.file, start: offset, end: offset, text: added });
  const start = lineStart(text, at.start);
  const rest = text.slice(at.end, lineStop(text, at.end));
  const ownLine = text.slice(start, at.start).trim() === "" && /^\s*(\\|\/\/.*|\/\*.*\*\/\s*\\?)?$/.test(rest);
  if (!ownLine) {
    const opening = [...(braceless ? ["{"] : []), ...before].map((line) => `${line} `).join("");
    const closing = [...after, ...(braceless ? ["}"] : [])].map((line) => ` ${line}`).join("");
    return [insert(at.start, opening), insert(at.end, closing)].filter((edit) => edit.text !== "");
  }

  const eol = lineEnd(text);
  const inMacro = inMacroDefinition(text, at.start);
  const column = lineStop(text, at.start) - start - 1;
  const ended = (line: string): string => (inMacro ? `${`${line} `.padEnd(column)}\\` : line) + eol;
  const indent = indentAt(text, at.start);
  const leading = before.map((line) => indent + line);
  const trailing = after.map((line) => indent + line);
  const edits: Edit[] = [];
  if (braceless) {
    const header = /(\)|\belse|\bdo)(\s*\\?\s*)$/.exec(text.slice(lineStart(text, Math.max(0, start - 2)), start));
    const headerEnd = start - (header?.[2]?.length ?? 0);
    const joins = header && !/\/\/|^\s*#/.test(text.slice(lineStart(text, headerEnd), headerEnd));
    const outer = joins ? indentAt(text, headerEnd) : indent;
    if (joins) edits.push(insert(headerEnd, " {"));
    else leading.unshift(`${outer}{`);
    trailing.push(`${outer}}`);
  }
  edits.push(insert(start, leading.map(ended).join("")));
  if (trailing.length > 0 && rest.endsWith("\\")) {
    edits.push(insert(nextLine(text, at.end), trailing.map(ended).join("")));
  } else if (inMacro) edits.push(insert(at.end, trailing.map((line) => ` \\${eol}${line}`).join("")));
  else edits.push(insert(at.end + rest.length, trailing.map((line) => eol + line).join("")));
  return edits.filter((edit) => edit.text !== "");
}

export function insertBefore(text: string, at: Range, lines: readonly string[], braceless: boolean = false): Edit[] {
  return surround(text, at, { before: lines }, braceless);
}

/** Deletes a statement or declaration, with its lines if nothing else is on them. */
export function remove(text: string, at: Range): Edit {
  const start = lineStart(text, at.start);
  const rest = text.slice(at.end, lineStop(text, at.end));
  const alone = text.slice(start, at.start).trim() === "" && /^\s*\\?$/.test(rest);
  // The last line of a macro has to stay, or the line after it would join the macro.
  if (alone && (rest.endsWith("\\") || !inMacroDefinition(text, at.start))) {
    return { file: at.file, start, end: nextLine(text, at.end), text: "" };
  }
  return { file: at.file, start: at.start, end: at.end + rest.length - rest.trimStart().length, text: "" };
}

/** The same edits, and more that keep the backslashes of a macro's changed lines in their column. */
export function realigned(text: string, edits: readonly Edit[]): Edit[] {
  const growth = new Map<number, Edit & { readonly by: number }>();
  for (const edit of edits) {
    const stop = lineStop(text, edit.start);
    if (edit.end >= stop || /[\r\n]/.test(edit.text) || text[stop - 1] !== "\\") continue;
    growth.set(stop, { ...edit, by: (growth.get(stop)?.by ?? 0) + edit.text.length - (edit.end - edit.start) });
  }
  const paddings = [...growth].flatMap(([stop, { file, by }]) => {
    const start = text.slice(0, stop - 1).trimEnd().length;
    const width = stop - 1 - start;
    const free =
      /^ +$/.test(text.slice(start, stop - 1)) && !edits.some((edit) => edit.start < stop && edit.end > start);
    return free && by !== 0 ? [{ file, start, end: stop - 1, text: " ".repeat(Math.max(1, width - by)) }] : [];
  });
  return [...edits, ...paddings];
}

/** The start of the line that holds `offset`, or of the comment that stands directly above it. */
export function aboveComments(text: string, offset: number): number {
  let start = logicalLineStart(text, offset);
  while (start > 0) {
    const previous = lineStart(text, start - (text.startsWith("\r\n", start - 2) ? 2 : 1));
    const line = text.slice(previous, start).trim();
    const opener = line.endsWith("*/") ? text.lastIndexOf("/*", start - 2) : -1;
    if (previous >= start) break;
    if (line.startsWith("//")) start = previous;
    else if (opener >= 0 && text.slice(lineStart(text, opener), opener).trim() === "") start = lineStart(text, opener);
    else break;
  }
  return start;
}

/**
 * Adds `#include header` (with its brackets or quotes) so that it is in force at `neededAt`, unless it already is.
 * It goes among the unconditional includes at the top, with those of its kind, in order if they are in order.
 */
export function addInclude(text: string, file: string, header: string, neededAt: number = text.length): Edit[] {
  const eol = lineEnd(text);
  const preamble = /\s+|\/\/.*|\/\*[^]*?\*\/|#[ \t]*(\w+)[ \t]*((?:.*\\\r?\n)*.*)/y;
  const includes: { readonly name: string; readonly start: number; readonly next: number }[] = [];
  let [depth, guarded, directives] = [0, false, 0];
  let top: number | undefined;
  let stop = 0;
  for (let match = preamble.exec(text); match && match.index < neededAt; match = preamble.exec(text)) {
    const [, directive, rest = ""] = match;
    stop = preamble.lastIndex;
    if (!directive) continue;
    const next = nextLine(text, stop);
    const start = lineStart(text, match.index);
    const guard = directive === "ifndef" && directives++ === 0 && /^\w+/.exec(rest)?.[0];
    if (guard && new RegExp(`^\\s*#\\s*define\\s+${guard}\\s*?$`, "m").exec(text.slice(next))?.index === 0)
      guarded = true;
    else if (directive.startsWith("if")) depth++;
    else if (directive === "endif") depth--;
    else if (directive === "include" && depth === 0) {
      includes.push({ name: /^[<"][^>"]*./.exec(rest)?.[0] ?? "", start, next });
    }
    if (guarded && directive === "define" && directives++ === 1) top = next;
    else if (directive === "pragma" && rest.startsWith("once")) top = next;
    else if (!guard || !guarded) top ??= aboveComments(text, start) === 0 ? start : aboveComments(text, start);
  }
  if (includes.some(({ name }) => name === header)) return [];
  const alike = includes.filter(({ name }) => name.startsWith(header.charAt(0)));
  const peers = alike.filter(({ name }) => isStandardCpp(name) === isStandardCpp(header));
  const offset =
    peers.find(({ name }, index) => name > header && (index > 0 || !/\.h>$/.test(name)))?.start ??
    (peers.at(-1) ?? alike.at(-1) ?? includes.at(-1))?.next ??
    top ??
    aboveComments(text, Math.min(stop, neededAt));
  const opening = offset === text.length && lineStart(text, offset) < offset ? eol : "";
  const gap = includes.length === 0 && lineStop(text, offset) > offset ? eol : "";
  return [{ file, start: offset, end: offset, text: `${opening}#include ${header}${eol}${gap}` }];
}

function isStandardCpp(header: string): boolean {
  return /^<\w+>$/.test(header);
}

/** One place in the source may be reached in several ways, each of which asks for the same edit. */
export function distinctEdits(edits: readonly Edit[]): Edit[] {
  return [...new Map(edits.map((edit) => [`${edit.file}:${edit.start}:${edit.end}:${edit.text}`, edit])).values()];
}

/** `wanted`, or the first of `wanted2`, `wanted3`… that is not taken. */
export function freshName(wanted: string, taken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; taken(name); count++) name = `${wanted}${count}`;
  return name;
}

/** Joins words into one name, in snake case or camel case as the name `like` is. */
export function joinName(like: string, ...words: readonly string[]): string {
  if (!/[a-z][A-Z]/.test(like)) return words.join("_").replace(/__+/g, "_");
  return words.map((word, index) => (index > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join("");
}
