/** Reads types and declarators, wherever they stand. Macros that could not be expanded count as specifiers. */
import { reshaped, type Expr, type Local, type Type, type Variable } from "../facts/code";
import { ATTRIBUTES, BUILTIN_TYPES, CLASS_KEYS, SPECIFIERS, TRAILERS, TYPE_OF, addSpecifier } from "./keywords";
import { NO_SCOPE, type Part, type QualifiedName, readName, startsName } from "./names";
import type { Run } from "./run";
import { isMacroLike, spell } from "./token";

export interface Declarator {
  readonly name: QualifiedName | undefined;
  readonly type: Type;
  /** The type that a further declarator after a comma starts from. */
  readonly base: Type;
  readonly specifiers: string[];
  /** The parenthesis after the name, of parameters or constructor arguments; -1 if there is none. */
  readonly parens: number;
  /** The first token that is not part of it. */
  readonly end: number;
}

const NO_ARGS: readonly Type[] = [];
export const NO_TYPE: Type = {
  name: "",
  scope: NO_SCOPE,
  args: NO_ARGS,
  pointers: 0,
  reference: false,
  array: false,
  constant: false,
  at: undefined,
};

/** Template arguments below this depth are left out: no question looks that far. */
const DEEPEST_ARGUMENTS = 12;

export function readType(run: Run, start: number, end: number, depth: number = 0): Type {
  const { type, end: stopped } = new DeclaratorReader(run, start, end, depth).read();
  const isValue = type.name === "" || (stopped < end && run.text(stopped) !== "(");
  return isValue ? { ...NO_TYPE, name: spell(run.tokens.slice(start, end)), at: run.span(start, end) } : type;
}

export function readTypes(run: Run, part: Part | undefined, depth: number = 0): readonly Type[] {
  if (!part || depth > DEEPEST_ARGUMENTS) return NO_ARGS;
  return run.split(...part).map(([start, end]) => readType(run, start, end, depth + 1));
}

/** `previous` is the declarator before the comma. */
export function readDeclarator(run: Run, start: number, end: number, previous?: Declarator): Declarator {
  return new DeclaratorReader(run, start, end, 0, previous).read();
}

export function variableOf(run: Run, declarator: Declarator, whole: Part): Variable {
  const { name, type, specifiers } = declarator;
  const at = run.span(whole[0], whole[1]);
  return { name: name?.name ?? "", type, specifiers, at, nameAt: name ? run.span(name.last[0], name.last[1]) : at };
}

export function withInit({ name, type, specifiers, at, nameAt }: Variable, init: Expr): Local {
  return { name, type, specifiers, at, nameAt, init };
}

/** The parameters between the parenthesis at `open` and its partner, each with its default argument. */
export function readParameters(run: Run, open: number): { readonly variable: Variable; readonly fallback?: Part }[] {
  const close = run.partner(open);
  if (close === open + 2 && run.text(open + 1) === "void") return [];
  return run.split(open + 1, close).map(([start, end]) => {
    const declarator = readDeclarator(run, start, end);
    const variable = variableOf(run, declarator, [start, end]);
    const equals = run.find("=", declarator.end, end);
    return equals < end ? { variable, fallback: [equals + 1, end] } : { variable };
  });
}

class DeclaratorReader {
  private at: number;
  private readonly specifiers: string[];
  private builtin = "";
  /** The names met, of which one may be the type and one the declared name. */
  private readonly names: QualifiedName[] = [];
  /** How many of them stand before the first `*` or `&`. */
  private beforePointer = -1;
  private pointers = 0;
  private reference = false;
  private array = false;
  private constant = false;
  private callable = false;
  private parens = -1;
  private typeStart = -1;
  private typeEnd = -1;

  constructor(
    private readonly run: Run,
    start: number,
    private end: number,
    private readonly depth: number,
    private readonly previous?: Declarator,
  ) {
    this.at = start;
    this.specifiers = previous ? [...previous.specifiers] : [];
  }

  read(): Declarator {
    const { run } = this;
    while (this.at < this.end && this.step());
    if (this.parens < 0) {
      for (; this.at < this.end && run.text(this.at) === "["; this.at = run.after(this.at)) this.array = true;
      while (this.at < this.end && this.attribute());
    }
    const name = this.takeDeclaredName();
    const base = this.previous?.base ?? this.baseType();
    const { pointers, reference, array, specifiers, parens } = this;
    for (const other of this.names) if (!specifiers.includes(other.name)) specifiers.push(other.name);
    const at = base.at && this.typeEnd > 0 && !this.previous ? run.span(this.typeStart, this.typeEnd) : base.at;
    const shaped = pointers > 0 || reference || array ? reshaped(base, pointers, reference, array, at) : base;
    const type: Type = this.callable ? { ...shaped, callable: true } : shaped;
    return { name, type, base, specifiers, parens, end: this.at };
  }

  /** Reads one more piece. False at the end of the declarator's front. */
  private step(): boolean {
    const { run, at } = this;
    const { text, kind } = run.at(at);
    if (this.attribute()) return true;
    if (kind === "word") return this.word(text);
    if (startsName(run, at) || (text === "~" && run.isWord(at + 1))) return this.name();
    if (text === "(") return this.nested();
    if (text === "...") this.specifiers.push(text);
    else if (text === "*" || text === "&" || text === "&&") {
      if (!this.typed && this.names.length === 0) return false;
      if (this.beforePointer < 0) this.beforePointer = this.names.length;
      if (text === "*") this.pointers++;
      else this.reference = true;
      this.typeEnd = at + 1;
    } else if (kind === "string" && run.text(at - 1) === "extern") this.specifiers.push("extern-c");
    else if (text === "::" && run.text(at + 1) === "*") this.names.pop();
    else return false;
    this.at++;
    return true;
  }

  private get typed(): boolean {
    return this.builtin !== "" || this.previous !== undefined;
  }

  private attribute(): boolean {
    const { run, at } = this;
    const text = run.text(at);
    const bracketed = text === "[" && run.text(at + 1) === "[";
    if (!bracketed && !(run.text(at + 1) === "(" && (ATTRIBUTES.has(text) || text === "explicit"))) return false;
    this.at = run.after(bracketed ? at : at + 1);
    for (let inside = at + 1; inside < this.at; inside++) addSpecifier(this.specifiers, run.at(inside));
    return true;
  }

  private word(text: string): boolean {
    const { run, at } = this;
    if (text === "const") {
      this.constant ||= this.beforePointer < 0;
      if (this.typeStart < 0) this.typeStart = at;
    } else if (SPECIFIERS.has(text)) {
      if (text === "_Atomic" && run.text(at + 1) === "(") return this.opaqueType("_Atomic");
      addSpecifier(this.specifiers, run.at(at));
      this.constant ||= text === "constexpr";
    } else if (BUILTIN_TYPES.has(text)) {
      this.builtin = this.builtin ? `${this.builtin} ${text}` : text;
      this.noteType(at, at + 1);
    } else if (TYPE_OF.has(text) && run.text(at + 1) === "(") return this.opaqueType("auto");
    else if (!(CLASS_KEYS.has(text) || text === "enum" || text === "typename") || !startsName(run, at + 1))
      return this.name();
    else if (this.typeStart < 0) this.typeStart = at;
    this.at++;
    return true;
  }

  private opaqueType(name: string): boolean {
    const { run, at } = this;
    this.builtin = name;
    this.at = run.after(at + 1);
    if (run.text(this.at) === "::" && run.isWord(this.at + 1)) this.at = readName(run, this.at, this.end).end;
    this.noteType(at, this.at);
    return true;
  }

  private noteType(start: number, end: number): void {
    if (this.typeStart < 0 || this.typeStart > start) this.typeStart = start;
    this.typeEnd = Math.max(this.typeEnd, end);
  }

  private name(): boolean {
    const { run } = this;
    const name = readName(run, this.at, this.end);
    this.at = name.end;
    if (this.at >= this.end || run.text(this.at) !== "(" || this.isNested(this.at, name)) {
      this.names.push(name);
      return true;
    }
    const after = run.after(this.at);
    if (this.isMacroCall(name, after)) {
      this.specifiers.push(name.name);
      this.at = after;
      return true;
    }
    this.names.push(name);
    // `NAME(f)(int)`, where an unknown macro makes the name.
    this.parens = after < this.end && run.text(after) === "(" && isMacroLike(name.name) ? after : this.at;
    this.at = run.after(this.parens);
    return false;
  }

  private isMacroCall({ name, scope }: QualifiedName, after: number): boolean {
    const { run } = this;
    if (scope.length > 0) return false;
    const plainNames = this.names.filter((each) => !isMacroLike(each.name)).length + Number(this.typed);
    const macroLike = isMacroLike(name);
    // `int x ALIGNED(16)`
    if (macroLike && plainNames >= 2 && run.at(after).kind !== "braces" && after >= this.end) return true;
    if (after >= this.end || (TRAILERS.has(run.text(after)) && !run.isWord(after + 1))) return false;
    if (!run.isWord(after)) return macroLike && plainNames === 0 && /^(?:[*&~]|::)$/.test(run.text(after));
    if (isMacroLike(run.text(after))) return macroLike && plainNames === 0;
    return (
      (macroLike || plainNames === 0) &&
      run.find("(", after, this.end) > after + Number(TRAILERS.has(run.text(after))) &&
      (macroLike || !TRAILERS.has(run.text(after)))
    );
  }

  /** `(*f)(…)`, `(&a)[…]`, `(C::*m)(…)`, `(CALLBACK *f)(…)`, `(max)(…)`. */
  private isNested(open: number, before?: QualifiedName): boolean {
    const { run } = this;
    const follows = run.after(open) < this.end ? run.text(run.after(open)) : "";
    if (follows !== "(" && follows !== "[") return false;
    let at = open + 1;
    while (run.isWord(at) || run.text(at) === "::") at++;
    if (run.text(at) === "*" || run.text(at) === "&") return true;
    const mayBeMacro = before !== undefined && (isMacroLike(before.name) || this.typed);
    return follows === "(" && at === run.partner(open) && at > open + 1 && !mayBeMacro;
  }

  private nested(): boolean {
    const { run, at, end } = this;
    if (!this.isNested(at) || (!this.typed && this.names.length === 0)) return false;
    const close = run.partner(at);
    if (this.beforePointer < 0) this.beforePointer = this.names.length;
    const outer = { pointers: this.pointers, reference: this.reference, typeEnd: this.typeEnd };
    Object.assign(this, { pointers: 0, reference: false });
    this.end = close;
    for (this.at++; this.at < close && run.text(this.at) !== "(" && this.step(););
    this.array = run.text(this.at) === "[" || (this.reference && run.text(close + 1) === "[");
    this.end = end;
    this.typeEnd = outer.typeEnd;
    if (this.pointers === 0 && !this.reference) {
      Object.assign(this, outer);
      this.parens = close + 1;
    } else this.callable = run.text(close + 1) === "(";
    for (this.at = close + 1; this.at < end && /^(?:[([]|const|noexcept)$/.test(run.text(this.at));) {
      this.at = run.after(this.at);
    }
    return false;
  }

  private takeDeclaredName(): QualifiedName | undefined {
    const { names } = this;
    if (this.parens >= 0) return names.pop();
    const first = this.beforePointer >= 0 ? this.beforePointer : this.typed ? 0 : 1;
    if (names.length <= first) return undefined;
    if (!isMacroLike(names.at(-1)?.name ?? "")) return names.pop();
    // In `T x UNUSED` the last word is an attribute, but in `EXPORT T X` it is the name.
    const plain = names.findLastIndex((each) => !isMacroLike(each.name));
    const hasTypeBefore =
      this.typed || this.beforePointer >= 0 || names.findIndex((each) => !isMacroLike(each.name)) < plain;
    return names.splice(plain >= first && hasTypeBefore ? plain : -1, 1)[0];
  }

  private baseType(): Type {
    const { run, names, constant } = this;
    const candidates = this.beforePointer < 0 ? names : names.slice(0, this.beforePointer);
    const chosen = this.builtin
      ? undefined
      : (candidates.findLast((each) => !isMacroLike(each.name)) ?? candidates.at(-1));
    if (!chosen && !this.builtin) return NO_TYPE;
    const pointerEnd = this.typeEnd;
    if (chosen) {
      if (names.at(-1) === chosen) names.pop();
      else names.splice(names.indexOf(chosen), 1);
      this.noteType(chosen.start, chosen.end);
    }
    return {
      name: chosen?.name ?? this.builtin,
      scope: chosen?.scope ?? NO_SCOPE,
      args: readTypes(run, chosen?.args, this.depth),
      pointers: 0,
      reference: false,
      array: false,
      constant,
      at: run.span(this.typeStart, chosen?.end ?? pointerEnd),
    };
  }
}
