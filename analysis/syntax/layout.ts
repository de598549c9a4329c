/** One file's directives in order, with its conditionals resolved as far as they can be. */
import type { Arm } from "../facts/outline";
import type { Settings } from "../settings";
import { type Condition, type Known, armsOf, isDefined, join, negate, readCondition } from "./condition";
import { Lexer, lex } from "./lexer";
import { DIRECTIVE_FIELDS, DirectiveKind } from "./scan";

/** An `#if` with its live arms. */
export interface Group {
  readonly start: number;
  readonly branches: Branch[];
  readonly parent: Branch | undefined;
  /** The index of its `#endif`, and where that starts. */
  last: number;
  end: number;
  /** That none of the arms so far is taken. */
  rest: Condition;
}

export interface Branch {
  readonly group: Group;
  /** The index of the directive that opens it. */
  readonly index: number;
  readonly start: number;
  end: number;
  /** Its own condition, which is true for `#else`, and that together with the failure of the arms before it. */
  readonly own: Condition;
  readonly condition: Condition;
  /** Braces that it opens and does not close. */
  braces: number;
  /** It is empty, or ends as a declaration does. */
  complete: boolean;
}

export interface Directive {
  readonly kind: DirectiveKind;
  readonly start: number;
  readonly end: number;
  /** The arm that it stands in or, for `#if` and `#else`, that it opens. */
  readonly branch: Branch | undefined;
  /** The conditional that it is a part of. */
  readonly group: Group | undefined;
  /** False in a dead arm, and on the directive that opens one. */
  readonly live: boolean;
}

const MACRO_NAME = /#[ \t]*\w+[ \t]+([\w$]+)(?=[ \t\r\n(]|$)/y;

export class Layout {
  readonly directives: Directive[] = [];
  /** The live `#define` and `#undef` lines of each name. */
  readonly macros = new Map<string, Directive[]>();
  guarded = false;
  private readonly arms = new Map<Branch, readonly Arm[]>();

  constructor(
    readonly file: string,
    readonly text: string,
    scanned: Int32Array,
    /** The file's braces pair up, so that counting them finds the end of a function. */
    readonly balanced: boolean,
    private readonly settings: Settings["macros"],
  ) {
    this.read(scanned);
  }

  /** The index of the first directive that starts at or after an offset. */
  indexAt(offset: number): number {
    let low = 0;
    for (let high = this.directives.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((this.directives[middle]?.start ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  branchAt(offset: number): Branch | undefined {
    return this.directives[this.indexAt(offset) - 1]?.branch;
  }

  armsOf(branch: Branch | undefined): readonly Arm[] {
    if (!branch) return [];
    let arms = this.arms.get(branch);
    if (!arms) this.arms.set(branch, (arms = [...this.armsOf(branch.group.parent), ...armsOf(branch.condition)]));
    return arms;
  }

  /** The directive's text after its keyword. */
  operand(directive: Directive): string {
    const lexer = new Lexer(this.text, directive.start + 1, directive.end);
    lexer.next();
    return this.text.slice(lexer.at, directive.end).trim();
  }

  private read(scanned: Int32Array): void {
    const count = scanned.length / DIRECTIVE_FIELDS;
    const field = (index: number, offset: number): number => scanned[index * DIRECTIVE_FIELDS + offset] ?? 0;
    const open: Group[] = [];
    let branch: Branch | undefined;
    let live = true;
    /** Conditionals open inside a dead arm. */
    let buried = 0;
    for (let index = 0; index < count; index++) {
      let kind = field(index, 0) as DirectiveKind;
      const start = field(index, 1);
      const end = field(index, 2);
      if (live && branch) branch.braces += field(index, 3) - (index > 0 ? field(index - 1, 3) : 0);
      let group: Group | undefined;
      if (kind === DirectiveKind.if && !live) buried++;
      else if (buried > 0) buried -= Number(kind === DirectiveKind.endif);
      else if (kind === DirectiveKind.if) {
        group = { start, branches: [], parent: branch, last: count, end: this.text.length, rest: true };
        open.push(group);
      } else if (kind === DirectiveKind.else || kind === DirectiveKind.endif) {
        group = open.at(-1);
        if (!group) kind = DirectiveKind.other;
        else if (live && branch) {
          branch.end = start;
          branch.complete = [0, 59, 123, 125, 58].includes(field(index, 4));
        }
      }
      if (group && kind === DirectiveKind.endif) {
        open.pop();
        group.last = index;
        group.end = start;
        branch = group.parent;
        live = true;
        if (branch) branch.braces += group.branches[0]?.braces ?? 0;
      } else if (group) {
        const isGuard = field(index, 4) === 0 && open.length === 1 && this.isGuard(scanned, index);
        const own = isGuard || (group.rest !== false && this.condition(start, end));
        const condition = join("&&", group.rest, own);
        // Past a few dozen arms the formula says nothing new, and would only grow deep.
        if (group.branches.length < 32 || own === true) group.rest = join("&&", group.rest, negate(own));
        this.guarded ||= isGuard;
        live = condition !== false;
        branch = live
          ? { group, index, start, end: this.text.length, own, condition, braces: 0, complete: true }
          : group.parent;
        if (live && branch) group.branches.push(branch);
      }
      const directive = { kind, start, end, branch, group, live };
      this.directives.push(directive);
      if (live) this.note(directive);
    }
  }

  private note(directive: Directive): void {
    if (directive.kind === DirectiveKind.pragma) this.guarded ||= /^once\b/.test(this.operand(directive));
    if (directive.kind !== DirectiveKind.define && directive.kind !== DirectiveKind.undef) return;
    const name = this.macroName(directive.start, directive.end);
    if (name === undefined) return;
    const others = this.macros.get(name);
    if (others) others.push(directive);
    else this.macros.set(name, [directive]);
  }

  private macroName(start: number, end: number): string | undefined {
    MACRO_NAME.lastIndex = start;
    const plain = MACRO_NAME.exec(this.text)?.[1];
    if (plain !== undefined) return plain;
    const name = lex(this.text, start, end)[2];
    return name?.kind === "word" ? name.text : undefined;
  }

  /** `#ifndef X`, `#define X` before any code, with no `#else`. */
  private isGuard(scanned: Int32Array, index: number): boolean {
    const [kind, start, end, , , nextKind, nextStart, nextEnd] = scanned.subarray(index * DIRECTIVE_FIELDS);
    if (kind !== DirectiveKind.if || nextKind !== DirectiveKind.define) return false;
    const test = lex(this.text, start, end).map((token) => token.text);
    const name = /^# (?:ifndef|if ! defined(?: \()?) (\S+)(?: \))?$/.exec(test.join(" "))?.[1];
    if (name === undefined || name !== this.macroName(nextStart ?? 0, nextEnd ?? 0)) return false;
    // `#ifndef SIZE`, `#define SIZE 4`, `#endif` gives a default.
    const value = lex(this.text, nextStart, nextEnd).slice(3);
    if (value.length > 0 && scanned[(index + 2) * DIRECTIVE_FIELDS] === DirectiveKind.endif) {
      if (scanned[(index + 2) * DIRECTIVE_FIELDS + 4] === 0) return false;
    }
    let depth = 0;
    for (let at = index * DIRECTIVE_FIELDS; at < scanned.length; at += DIRECTIVE_FIELDS) {
      if (scanned[at] === DirectiveKind.if) depth++;
      else if (scanned[at] === DirectiveKind.else && depth === 1) return false;
      else if (scanned[at] === DirectiveKind.endif && --depth === 0) return true;
    }
    return true;
  }

  private condition(start: number, end: number): Condition {
    const marker = this.text.charAt(start);
    if (marker !== "#") return marker === "<" ? "merge conflict" : marker === "=";
    const [, keyword, ...rest] = lex(this.text, start, end);
    if (keyword?.text === "else") return true;
    if (!keyword?.text.endsWith("def")) return readCondition(rest, this.known);
    const defined = isDefined(rest[0]?.text ?? "", this.known);
    return keyword.text.endsWith("ndef") ? negate(defined) : defined;
  }

  private readonly known: Known = (name) => {
    const last = this.macros.get(name)?.at(-1);
    if (!last) return Object.hasOwn(this.settings, name) ? this.settings[name] : name === "__cplusplus" || undefined;
    for (let branch = last.branch; branch; branch = branch.group.parent)
      if (branch.condition !== true) return undefined;
    if (last.kind === DirectiveKind.undef) return false;
    const replacement = this.operand(last).slice(name.length);
    return replacement.startsWith("(") || replacement;
  };
}

/** Whether each arm of a conditional leaves the braces as it found them. */
export function isBalanced(group: Group): boolean {
  return group.branches.every((branch) => branch.braces === 0);
}
