/** Guesses, from punctuation alone, which names a file defines. It may guess too many, never too few. */
import { type KeyCollector, Role, hashOf } from "./keys";

const [NAMESPACE, CLASS, STRUCT, UNION, ENUM, TYPEDEF, USING, OPERATOR, ASM, NEW, SIZEOF] =
  "namespace class struct union enum typedef using operator asm new sizeof".split(" ").map((word) => hashOf(word));

/** What `last` is after a name or number. */
export const AFTER_WORD = 97;

type Scope = "namespace" | "class" | "enum";

/** Follows the declarations outside function bodies. The scanner itself counts the braces inside them. */
export class ScopeGuesser {
  private scope: Scope = "namespace";
  private outer: Scope[] = [];
  private parens = 0;
  /** The scopes and parentheses open at each enclosing `#if`. */
  private readonly saved: { readonly scope: Scope; readonly outer: Scope[]; readonly parens: number }[] = [];
  /** A brace was closed that had not been opened. */
  underflowed = false;

  private opens: Scope | undefined;
  private functions: number[] = [];
  /** Names before `<`, and before a parenthesis inside others, which count only if what follows bears them out. */
  private templates: number[] = [];
  private nested: number[] = [];
  /** Names before a parenthesis: variables, if no body follows. */
  private constructed: number[] = [];
  private classes: number[] = [];
  /** The last name may be that of a variable or an alias. What follows it decides. */
  private undecided = false;
  private angles = 0;
  private inValue = false;
  private using = false;
  private afterUsing = false;
  private inInitialisers = false;
  private words = 0;
  private word = 0;
  private callee = 0;
  private typedef = false;
  private afterClass = false;
  private inBases = false;
  private inPointer = false;
  private hasParens = false;
  private assigns = false;
  private macroLike = false;

  /** With `flat`, the braces cannot be trusted, and everything counts as standing at namespace scope. */
  constructor(
    private readonly keys: KeyCollector,
    private readonly flat: boolean,
  ) {}

  name(hash: number, last: number, upperCase: boolean): void {
    const { keys } = this;
    // An attribute or a macro may stand between a name and its semicolon.
    this.decide(upperCase || hash === ASM || this.flat);
    this.afterUsing = this.word === USING;
    this.using ||= this.afterUsing;
    if (this.typedef && this.parens > 0) keys.add(Role.alias, hash, 0);
    // In `T min NO_EXPANSION (…)` the name is not the word before the parenthesis.
    if (upperCase && last === AFTER_WORD && this.words > 1) this.functions.push(this.word);
    const previous = this.word;
    this.word = hash;
    if (this.scope === "enum") keys.add(Role.enumerator, hash, 0);
    if (this.parens > 0) {
      keys.add(Role.argument, hash, this.callee);
      // Two words in a row are a parameter.
      if (
        last === AFTER_WORD &&
        this.parens === 1 &&
        previous !== NEW &&
        previous !== SIZEOF &&
        this.constructed.at(-1) === this.callee
      )
        this.constructed.pop();
      if (!this.inPointer && !this.flat) return;
    }
    if (this.words++ === 0) this.macroLike = upperCase;
    keys.add(Role.declaring, hash, 0);
    this.undecided = this.flat || (this.angles === 0 && !this.inValue);
    if (this.afterClass) {
      keys.add(Role.class, hash, 0);
      keys.add(Role.alias, hash, 0);
    }
    if (hash === CLASS || hash === STRUCT || hash === UNION) {
      // After `<` or a comma it introduces a template parameter.
      if (last !== 60 && last !== 44 && this.opens !== "enum") this.opens = "class";
      this.inBases = false;
    } else if (hash === ENUM) this.opens = "enum";
    else if (hash === NAMESPACE) this.opens = "namespace";
    else if (hash === TYPEDEF) this.typedef = true;
    else if (hash === OPERATOR) this.functions.push(hash);
    else if (this.opens && (this.opens !== "namespace" || this.flat) && !this.inBases) this.classes.push(hash);
  }

  /** A name before `::`, which defines nothing. */
  qualifier(hash: number): void {
    this.decide(this.flat);
    this.using ||= this.word === USING;
    this.word = hash;
    if (this.parens === 0 && this.words++ === 0) this.macroLike = false;
  }

  /** Any punctuation but a brace. */
  punctuation(code: number, last: number, next: number): void {
    const qualifies = code === 58 && next === 58;
    if (code === 40 && this.undecided && this.parens === 0 && !this.typedef && !this.flat) {
      this.undecided = false;
      if (next !== 41) this.constructed.push(this.word);
    }
    this.decide(!qualifies && code !== 42 && code !== 38 && code !== 60 && code !== 62);
    if (code === 59 && this.scope === "namespace")
      for (const hash of this.constructed) this.keys.add(Role.variable, hash, 0);
    if (this.parens === 0) this.followValue(code);
    if (code === 59) this.endDeclaration();
    else if (code === 40) {
      const certain = this.flat || this.inPointer || (this.parens === 0 && !this.inInitialisers);
      if (last === AFTER_WORD || last === 41) (certain ? this.functions : this.nested).push(this.word);
      else if (last === 62 && certain) for (const hash of this.templates.splice(0)) this.functions.push(hash);
      if (this.parens++ === 0) this.callee = last === AFTER_WORD ? this.word : 0;
      this.hasParens = true;
    } else if (code === 41) {
      if (this.parens > 0) this.parens--;
      this.inPointer = false;
    } else if (code === 42 || code === 38) this.inPointer ||= last === 40 || last === 58;
    else if (this.parens > 0) return;
    else if (code === 60 && last === AFTER_WORD) {
      this.templates.push(this.word);
      // The arguments of a specialisation are not its name.
      this.inBases ||= this.classes.at(-1) === this.word;
    } else if (qualifies && last === 62) this.inBases = false;
    else if (code === 58 && last !== 58 && next !== 58) {
      this.inBases = true;
      this.inInitialisers = last === 41;
    } else if (code === 61) {
      this.assigns = true;
      if (last === 62) for (const hash of this.templates) this.keys.add(Role.variable, hash, 0);
    }
  }

  /** True if the brace opens code, whose names define nothing. */
  open(last: number): boolean {
    this.decide(true);
    // After `)` it may be a whole function that follows a half-typed parameter list.
    if (this.parens > 0 && last !== 41 && !this.flat) return true;
    const { opens } = this;
    for (const hash of this.functions) this.keys.add(Role.function, hash, 0);
    if (this.parens > 0) for (const hash of this.nested) this.keys.add(Role.function, hash, 0);
    for (const hash of this.classes) this.keys.add(opens === "enum" ? Role.alias : Role.class, hash, 0);
    // `MACRO(x) {` may open a class or a namespace.
    const maybeScope = this.macroLike && this.words === 1 && !this.assigns;
    const isCode = opens
      ? last === 41 && this.words > 2
      : !maybeScope && (this.hasParens || this.assigns || last === 125);
    this.endDeclaration();
    if (isCode && !this.flat) return true;
    this.outer.push(this.scope);
    this.scope = opens ?? (maybeScope || this.scope === "namespace" ? "namespace" : "class");
    return false;
  }

  close(): void {
    this.decide(true);
    this.endDeclaration();
    this.afterClass = this.scope !== "namespace";
    const outer = this.outer.pop();
    this.underflowed ||= !outer;
    this.scope = outer ?? "namespace";
  }

  get depth(): number {
    return this.outer.length;
  }

  enterConditional(): void {
    this.decide(true);
    this.saved.push({ scope: this.scope, outer: this.outer.slice(), parens: this.parens });
  }

  nextArm(): void {
    const saved = this.saved.at(-1);
    this.decide(true);
    this.inInitialisers = this.inValue = false;
    this.angles = 0;
    if (!saved) return;
    // The arm that ends here may share its opening brace with the next.
    for (const hash of this.classes) this.keys.add(Role.class, hash, 0);
    this.scope = saved.scope;
    this.outer = saved.outer.slice();
    this.parens = saved.parens;
  }

  leaveConditional(): void {
    this.saved.pop();
  }

  /** Template arguments and initialisers name things without declaring them. */
  private followValue(code: number): void {
    if (code === 60 && !this.inValue) this.angles++;
    else if (code === 62 && this.angles > 0) this.angles--;
    else if (this.angles === 0 && (code === 61 || code === 44)) this.inValue = code === 61;
  }

  private decide(declared: boolean): void {
    if (this.undecided && declared) {
      if ((this.scope === "namespace" && !this.using) || this.flat) this.keys.add(Role.variable, this.word, 0);
      if (this.typedef || this.afterUsing) this.keys.add(Role.alias, this.word, 0);
    }
    this.undecided = false;
  }

  private endDeclaration(): void {
    if (this.templates.length > 0) this.templates = [];
    if (this.constructed.length > 0) this.constructed = [];
    this.using = this.inValue = false;
    this.angles = 0;
    if (this.nested.length > 0) this.nested = [];
    this.inInitialisers = false;
    if (this.functions.length > 0) this.functions = [];
    if (this.classes.length > 0) this.classes = [];
    this.opens = undefined;
    this.parens = this.words = 0;
    this.typedef = this.afterClass = this.inBases = this.inPointer = this.hasParens = this.assigns = false;
  }
}
