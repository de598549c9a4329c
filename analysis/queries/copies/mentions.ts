/** The declarations of statics in a text, and what the text around their names suggests. It errs towards too many. */
import { MAX_STATIC_USERS } from "../../limits";
import { lineEnd, lineStart, matchesAt, wordEnds } from "../../syntax/chars";
import { Uncommented } from "../../syntax/uncommented";

export interface Mention {
  readonly offset: number;
  readonly name: string;
  /** Its declaration suggests a lock. */
  readonly locking: boolean;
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
const NAMES_LOCK_TYPE = /[Mm]utex(?:_t(?:ype)?)?\b|lock_t\b|mtx_t\b|CRITICAL_SECTION\b|SRWLOCK\b/;
const LOCK_ALIAS = /\busing (\w+) *= *[\w:]*mutex;|\btypedef [\w:]*mutex(?:_t)? (\w+);/g;
const NOT_AUTOMATIC = /\b(static|extern|mutable|typedef|class|struct|using)\b[^;{}]*$/;
const LONGEST_LINE = 1000;

/* These are tried at the end of a name. */
const LOCK_CALL = /(?:<[\w:, ]*>)?\s*(\.|->)\s*(try_)?(lock|acquire)\b/y;
const FIRST_ARGUMENT = /(?<=[({][ \t&*]*\w+)/y;
const LAST_ARGUMENT = /(?:<[\w:, ]*>)?\s*[)}]\s*;/y;
const RETURNED = /(?<=\breturn[ \t]*[ \t&*]\w+)/y;
const SET = /(?:<[\w:, ]*>)?(\s*=\s*(\d|true|false)\w*\s*;|\+\+\s*(\)|==)|(?<=\+\+\w+)\s*==\s*1\b)/iy;
/** The result of the set-up, or an enumerator, is stored within a few statements of the test. */
const TESTED_THEN_SET = /(?<=\bif\s*\(\s*(!\s*)?(\w+))(\s*[=!]=\s*[\w:]+)?\s*\)[^#]{0,400}?\b\2\s*=(?!=)/y;
const FLAG_DECLARATION = /\b(bool|_Bool)\b|^(?!.*\b(int|long|size_t|unsigned|char|float|double|auto)\b)[\w\s:]+=$/;
const GUARD_DECLARATION = /(?:^|[;{])\s*(?!return)[\w:<>]+\s+\w+\s*[({]\s*&?$/;

export function suggestsLock(text: string): boolean {
  return LOCKING.test(text);
}

/** Where a variable may be declared with a lock's type and without `static`, or be given a new lock. */
export function automaticMentionsIn(original: string): { offset: number; type: string }[] {
  if (!NAMES_LOCK_TYPE.test(original)) return [];
  const code = new Uncommented(original);
  const { text } = code;
  const aliases = [...text.matchAll(LOCK_ALIAS)].map(([, using, typedef]) => `|${using ?? typedef ?? ""}`).join("");
  const declaration = new RegExp(
    `\\b(\\w*(?:${NAMES_LOCK_TYPE.source})${aliases})(?:[ \\t]+\\w[\\w #]*[;={,]|>\\(\\s*\\)|(?<=new [\\w:]+))`,
    "g",
  );
  return [...text.matchAll(declaration)]
    .filter(({ index }) => !NOT_AUTOMATIC.test(text.slice(lineStart(text, index), index)))
    .map(({ index, 1: type = "" }) => ({ offset: code.origin(index), type }));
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
  const start = text.slice(offset, offset + declaration.length + LONGEST_LINE);
  const line = start.slice(0, lineEnd(start, Math.min(start.length, declaration.length + 1)));
  const locking = suggestsLock(declaration.includes("auto") ? line : declaration);
  if (!locking && /\bconst\b/.test(declaration)) return;
  const end = declaration.includes("[") ? declaration.indexOf("[") : -1;
  const last = declaration.slice(0, end).trimEnd().split(/\W/).at(-1) ?? "";
  const others = line.includes(",") ? [...line.slice(0, 300).matchAll(/\b([A-Za-z_]\w*)\s*(?=[=,;])/g)] : [];
  for (const name of new Set([last, ...others.map((match) => match[1] ?? "")])) {
    if (name)
      yield {
        offset: code.origin(offset),
        name,
        locking,
        mayGuard: () => locking || usedAsGuard(text, name, declaration),
      };
  }
}

/** Whether a name is locked, handed to a guard object, or both tested and set to a constant. */
function usedAsGuard(text: string, name: string, declaration: string): boolean {
  const ends = wordEnds(text, name, MAX_STATIC_USERS);
  const follows = (pattern: RegExp, end: number): boolean => matchesAt(pattern, text, end);
  const before = (end: number): string => {
    const window = text.slice(Math.max(0, end - name.length - 160), end - name.length);
    return window.slice(Math.max(window.lastIndexOf("\n"), window.lastIndexOf("\r")) + 1);
  };
  const locked = (end: number): boolean =>
    follows(LOCK_CALL, end) ||
    (follows(FIRST_ARGUMENT, end) &&
      (suggestsLock(before(end)) || (follows(LAST_ARGUMENT, end) && GUARD_DECLARATION.test(before(end))))) ||
    (follows(RETURNED, end) && text.includes("unlock"));
  return (
    ends.some(locked) ||
    (FLAG_DECLARATION.test(declaration) && ends.some((end) => follows(TESTED_THEN_SET, end))) ||
    (ends.slice(1).some((end) => follows(SET, end)) && ends.some((end) => /\b(if|while)\s*\(/.test(before(end))))
  );
}
