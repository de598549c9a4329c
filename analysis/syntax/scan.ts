/** The one pass that every file gets: which names it holds and where its directives are. It makes no strings. */
import { MAX_DIRECTIVES, MAX_FILE_SIZE, MAX_NAMES, MAX_NESTING, TOO_DEEP } from "../limits";
import {
  APOSTROPHE,
  ASCII_WORD,
  BACKSLASH,
  CLOSE_BRACE,
  CR,
  HASH,
  LF,
  OPEN_BRACE,
  QUOTE,
  SLASH,
  SPACE,
  commentEnd,
  isDigit,
  isWordChar,
  lineEnd,
  literalEnd,
  numberEnd,
  spliceEnd,
  wordEnd,
} from "./chars";
import { HASH_FACTOR, INCLUDES_IN_BODY, KeyCollector, PASTES_TOKENS, Role, hashOf, mixHash } from "./keys";
import { AFTER_WORD, ScopeGuesser } from "./scan-scopes";

export const DirectiveKind = {
  if: 0,
  else: 1,
  endif: 2,
  define: 3,
  undef: 4,
  include: 5,
  pragma: 6,
  other: 7,
} as const;
export type DirectiveKind = (typeof DirectiveKind)[keyof typeof DirectiveKind];

/**
 * `Scan.directives` has these numbers for each directive: its kind, start and end; the braces opened minus those closed
 * before it, in every arm; and the last character of code before it. Merge-conflict markers count as a conditional.
 */
export const DIRECTIVE_FIELDS = 5;

export interface Scan {
  /** Pairs of key and detail, valid until the next scan. */
  readonly keys: Int32Array;
  readonly directives: Int32Array;
  readonly balanced: boolean;
  /** Why the file cannot be analysed. */
  readonly skipped?: string;
}

const KINDS = new Map<number, DirectiveKind>(
  (
    [
      ["if ifdef ifndef", DirectiveKind.if],
      ["elif elifdef elifndef else", DirectiveKind.else],
      ["endif", DirectiveKind.endif],
      ["define", DirectiveKind.define],
      ["undef", DirectiveKind.undef],
      ["include include_next import", DirectiveKind.include],
      ["pragma", DirectiveKind.pragma],
    ] as const
  ).flatMap(([words, kind]) => words.split(" ").map((word) => [hashOf(word), kind] as const)),
);
const LAUNCH = hashOf("<<<");
const OMP_PRAGMA = hashOf("#omp");
const NAMESPACE = hashOf("namespace");
const ALIAS_NAME = /\s+(\w+)\s*=/y;
const USING = hashOf("using");
const USED_NAME = /[\w\s:]{0,200}?\b(\w+)\s*;/y;
const OMP = hashOf("omp");
const PRAGMA_OPERATORS = [hashOf("_Pragma"), hashOf("__pragma")] as const;
const CHEVRONS = /<<\s*</y;
const CONFLICT_MARKER = /(?:<{7}|={7}|>{7}|\|{7})(?=\s|$)/y;
const INCLUDED_NAME = /(?:\s|\/\*(?:(?!\*\/).)*\*\/)*["<](?:[^">\r\n]*[/\\])?([^">\r\n]*)/y;
const NOTHING = new Int32Array(0);
const keys = new KeyCollector();

export function scan(text: string): Scan {
  const refuse = (skipped: string): Scan => ({ keys: NOTHING, directives: NOTHING, balanced: true, skipped });
  if (text.length > MAX_FILE_SIZE) return refuse(`larger than ${MAX_FILE_SIZE / 2 ** 20} MB`);
  if (text.includes("\0")) return refuse("binary file: it holds NUL characters");
  let scanner = new Scanner(text, false);
  scanner.run();
  const { balanced } = scanner;
  if (!scanner.refusal && !balanced) (scanner = new Scanner(text, true)).run();
  const found = keys.take();
  return scanner.refusal
    ? refuse(scanner.refusal)
    : { keys: found, directives: new Int32Array(scanner.directives), balanced };
}

class Scanner {
  readonly directives: number[] = [];
  /** The limit that the file passes. */
  refusal: string | undefined = undefined;
  private readonly scopes: ScopeGuesser;
  /** Braces open inside a function body or initialiser. */
  private code = 0;
  private readonly codeAtIf: number[] = [];
  private braces = 0;
  private inConflict = false;

  constructor(
    private readonly text: string,
    private readonly flat: boolean,
  ) {
    this.scopes = new ScopeGuesser(keys, flat);
  }

  get balanced(): boolean {
    return this.code === 0 && this.scopes.depth === 0 && !this.scopes.underflowed;
  }

  run(): void {
    const { text, scopes } = this;
    const length = text.length;
    let last = 0;
    let lineIsBlank = true;
    for (let at = 0; at < length;) {
      let code = text.charCodeAt(at);
      if (code <= SPACE) {
        if (code === LF || code === CR) {
          lineIsBlank = true;
          if (keys.count > MAX_NAMES) this.refusal ??= `has more than ${MAX_NAMES} names`;
          if (this.refusal) return;
        }
        at++;
        continue;
      }
      if (code < 128 ? ASCII_WORD[code] === 1 : isWordChar(code)) {
        if (code <= 57 && code >= 48) at = numberEnd(text, at);
        else {
          const start = at;
          let hash = 0;
          do {
            // The hottest loop of all, so it makes no calls.
            hash = (Math.imul(hash, HASH_FACTOR) + code) | 0;
            code = ++at < length ? text.charCodeAt(at) : SPACE;
          } while (code < 128 ? ASCII_WORD[code] === 1 : isWordChar(code));
          if (code === BACKSLASH) hash = splicedHash(text, start, (at = wordEnd(text, start)));
          keys.add(Role.mentioned, hash, 0);
          if (hash === PRAGMA_OPERATORS[0] || hash === PRAGMA_OPERATORS[1]) keys.add(Role.mentioned, OMP_PRAGMA, 0);
          if (hash === NAMESPACE) notePhrase(ALIAS_NAME, text, at, "namespace % =");
          else if (hash === USING) notePhrase(USED_NAME, text, at, "using %");
          if (this.code === 0) this.outerName(hash, start, at, last);
        }
        last = AFTER_WORD;
        lineIsBlank = false;
        continue;
      }
      let next = at;
      if (code === SLASH) next = commentEnd(text, at);
      else if (code === BACKSLASH) next = Math.max(spliceEnd(text, at), at + 1);
      else if (code > 126) next++;
      else if (lineIsBlank) next = code === HASH ? this.directive(at, last) : this.conflictMarker(at, code, last);
      if (next > at) {
        at = next;
        continue;
      }
      if (code === QUOTE || code === APOSTROPHE) at = literalEnd(text, at);
      else {
        if (code === OPEN_BRACE) this.open(last);
        else if (code === CLOSE_BRACE) this.close();
        else if (this.code === 0) scopes.punctuation(code, last, at + 1 < length ? text.charCodeAt(at + 1) : 0);
        if (code === 60 && last === 60 && startsLaunch(text, at - 1)) keys.add(Role.mentioned, LAUNCH, 0);
        at++;
      }
      last = code;
      lineIsBlank = false;
    }
  }

  private outerName(hash: number, start: number, end: number, last: number): void {
    const { text } = this;
    const upperCase = text.charCodeAt(start) < 97 && text.charCodeAt(end - 1) < 97;
    if (!upperCase && text.startsWith("::", end)) this.scopes.qualifier(hash);
    else this.scopes.name(hash, last, upperCase);
  }

  private open(last: number): void {
    this.braces++;
    if (this.code > 0 || this.scopes.open(last)) this.code++;
    if (this.code + this.scopes.depth > MAX_NESTING) this.refusal = TOO_DEEP;
  }

  private close(): void {
    this.braces--;
    if (this.code > 0) this.code--;
    else this.scopes.close();
  }

  private conflictMarker(at: number, code: number, last: number): number {
    if (code !== 60 && (!this.inConflict || (code !== 61 && code !== 62 && code !== 124))) return at;
    CONFLICT_MARKER.lastIndex = at;
    if (!CONFLICT_MARKER.test(this.text)) return at;
    this.inConflict = code !== 62;
    const kind = code === 60 ? DirectiveKind.if : code === 62 ? DirectiveKind.endif : DirectiveKind.else;
    return this.record(kind, at, lineEnd(this.text, at), last);
  }

  private directive(start: number, last: number): number {
    const { text } = this;
    let kind: DirectiveKind | undefined;
    let macro: number | undefined;
    let inParams = false;
    let params: number[] | undefined;
    const mention = (hash: number): void => {
      keys.add(Role.mentioned, hash, 0);
      if (macro !== undefined && !params?.includes(hash)) keys.add(Role.replacement, hash, macro);
    };
    let at = start + 1;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === LF || code === CR) break;
      if (code <= SPACE) at++;
      else if (isDigit(code)) at = numberEnd(text, at);
      else if (isWordChar(code)) {
        const hash = splicedHash(text, at, (at = wordEnd(text, at)));
        if (kind === undefined) {
          kind = KINDS.get(hash) ?? DirectiveKind.other;
          keys.add(Role.mentioned, hash, 0);
          if (kind === DirectiveKind.include) at = this.include(at);
          continue;
        }
        if (inParams && params && params.length < MAX_NESTING) params.push(hash);
        mention(hash);
        if (
          kind === DirectiveKind.pragma ? hash === OMP : hash === PRAGMA_OPERATORS[0] || hash === PRAGMA_OPERATORS[1]
        ) {
          mention(OMP_PRAGMA);
        }
        if (kind === DirectiveKind.define && macro === undefined) {
          keys.add(Role.macro, (macro = hash), 0);
          inParams = text.charCodeAt(at) === 40;
          if (inParams) params = [];
        }
      } else if (code === QUOTE || code === APOSTROPHE) at = literalEnd(text, at);
      else if (code === SLASH) at = Math.max(commentEnd(text, at), at + 1);
      else if (code === BACKSLASH) at = Math.max(spliceEnd(text, at), at + 1);
      else {
        if (code === 41) inParams = false;
        else if (code === 60 && startsLaunch(text, at)) mention(LAUNCH);
        else if (code === HASH && text.charCodeAt(at + 1) === HASH) keys.add(Role.trait, PASTES_TOKENS, 0);
        at++;
      }
    }
    return this.record(kind ?? DirectiveKind.other, start, at, last);
  }

  /** Returns where to go on: a name in angle brackets may hold `//` or an apostrophe. */
  private include(at: number): number {
    if (this.code > 0 || this.flat) keys.add(Role.trait, INCLUDES_IN_BODY, 0);
    INCLUDED_NAME.lastIndex = at;
    const name = INCLUDED_NAME.exec(this.text);
    const onThisLine = name !== null && !/[\r\n]/.test(name[0]);
    keys.add(Role.included, hashOf(onThisLine ? (name[1] ?? "").toLowerCase() : ""), 0);
    if (!onThisLine) return at;
    const end = INCLUDED_NAME.lastIndex;
    return this.text.charCodeAt(end) === QUOTE ? end + 1 : end;
  }

  private record(kind: DirectiveKind, start: number, end: number, last: number): number {
    this.directives.push(kind, start, end, this.braces, last);
    if (this.directives.length > MAX_DIRECTIVES * DIRECTIVE_FIELDS)
      this.refusal ??= `has more than ${MAX_DIRECTIVES} preprocessor lines`;
    if (this.refusal) return this.text.length;
    if (kind === DirectiveKind.if) {
      if (this.codeAtIf.push(this.code) > MAX_NESTING) this.refusal = TOO_DEEP;
      this.scopes.enterConditional();
    } else if (kind === DirectiveKind.else) {
      this.code = this.codeAtIf.at(-1) ?? this.code;
      this.scopes.nextArm();
    } else if (kind === DirectiveKind.endif) {
      this.codeAtIf.pop();
      this.scopes.leaveConditional();
    }
    return end;
  }
}

/** Notes `phrase` as a word, with the name that follows a keyword in the place of its `%`. */
function notePhrase(pattern: RegExp, text: string, afterKeyword: number, phrase: string): void {
  pattern.lastIndex = afterKeyword;
  const name = pattern.exec(text)?.[1];
  if (name !== undefined) keys.add(Role.mentioned, hashOf(phrase.replace("%", name)), 0);
}

function startsLaunch(text: string, at: number): boolean {
  CHEVRONS.lastIndex = at;
  return CHEVRONS.test(text);
}

/** The hash of a name, less any line splices in it. */
function splicedHash(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > SPACE && code !== BACKSLASH) hash = mixHash(hash, code);
  }
  return hash;
}
