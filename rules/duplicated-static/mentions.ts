/** The declarations of statics in a text, and what the text around their names suggests. It errs towards too many. */
import type { Uncommented } from "../../analysis/syntax/uncommented";
import { lineStart, lineStop } from "../fixing/style";

export interface Mention {
  readonly offset: number;
  readonly name: string;
  /** Whether it may be a lock or a flag. It searches the file. */
  mayGuard(): boolean;
}

const DECLARATION = /\bstatic\s[^;=(){}]{1,300}[;={(]/g;
/** Variables in unnamed namespaces and variable templates need no keyword. */
const WITHOUT_KEYWORD =
  /\bnamespace\s*\{|\btemplate\s*<[^;{}()<>]{0,200}>\s*(?:inline\s+)?(?!class|struct|union|using|const|concept|friend)[\w:]+(?:<[\w: ]+>)?\s+(?!operator)\w+\s*[;{=]/;
const ANY_VARIABLE =
  /^[ \t]*(?!return|using|typedef|namespace|class|struct|static)[\w:][\w:<>*, ]{0,100}[ *]\w+[ \t]*[;={]/gm;
const LOCKING = /mutex|mtx|(?<![bc])lock|once|sem(aphore|_)|spin|atomic|critical|__sync|exchange|acquire|test_and_set/i;
const MOST_MENTIONS = 40;

export function suggestsLock(text: string): boolean {
  return LOCKING.test(text);
}

export function* mentionsIn(code: Uncommented): Generator<Mention> {
  for (const { 0: declaration, index } of code.text.matchAll(DECLARATION)) yield* declarators(code, declaration, index);
}

/** Any declaration at the start of a line, locals and members too. */
export function* keywordlessMentionsIn(code: Uncommented): Generator<Mention> {
  const { text } = code;
  if (!WITHOUT_KEYWORD.test(text)) return;
  for (const { 0: declaration, index } of text.matchAll(ANY_VARIABLE)) {
    yield* declarators(code, declaration, index + declaration.search(/\S/));
  }
}

function* declarators(code: Uncommented, declaration: string, offset: number): Generator<Mention> {
  const { text } = code;
  // `static T name(…)` is a function, but for the few locks that take an argument.
  if (declaration.endsWith("(") && !/(semaphore|atomic|_ptr)\b[^(]*\w\s*\($/.test(declaration)) return;
  if (/\b(constexpr|thread_local|__shared__)\b/.test(declaration)) return;
  const line = text.slice(offset, lineStop(text, offset + declaration.length + 1));
  const locking = suggestsLock(declaration.includes("auto") ? line : declaration);
  if (!locking && /\bconst\b/.test(declaration)) return;
  const end = declaration.includes("[") ? declaration.indexOf("[") : -1;
  const last = declaration.slice(0, end).trimEnd().split(/\W/).at(-1) ?? "";
  const others = line.includes(",") ? [...line.slice(0, 300).matchAll(/\b([A-Za-z_]\w*)\s*(?=[=,;])/g)] : [];
  for (const name of new Set([last, ...others.map((match) => match[1] ?? "")])) {
    if (name) yield { offset: code.origin(offset), name, mayGuard: () => locking || usedAsGuard(text, name) };
  }
}

/** Whether a name is locked, handed to a guard object, or both tested and set to a constant. */
function usedAsGuard(text: string, name: string): boolean {
  let [tested, set, mentions] = [false, false, 0];
  for (let at = text.indexOf(name); at >= 0 && mentions < MOST_MENTIONS; at = text.indexOf(name, at + name.length)) {
    if (/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))) continue;
    mentions++;
    const window = text.slice(Math.max(0, at - 160), at);
    const before = window.slice(lineStart(window, window.length));
    const after = text.slice(at + name.length, at + name.length + 80).replace(/^<[\w:, ]*>/, "");
    if (/^\s*(\.|->)\s*(try_)?(lock|acquire)\b/.test(after)) return true;
    if (/[({][\s&*]*$/.test(before) && suggestsLock(before)) return true;
    if (/(?:^|[;{])\s*(?!return)[\w:<>]+\s+\w+\s*[({]\s*&?$/.test(before) && /^\s*[)}]\s*;/.test(after)) return true;
    if (/\breturn\s*[&*]?$/.test(before) && text.includes("unlock")) return true;
    tested ||= /\b(if|while)\s*\(/.test(before);
    set ||= mentions > 1 && /^(\s*=\s*(\d|true|false)\w*\s*;|\+\+\s*(\)|==))/i.test(after);
  }
  return tested && set;
}
