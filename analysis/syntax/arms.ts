/** Decides what becomes of each `#if` inside a function: a branch of the code, or one arm kept. */
import type { Expr } from "../facts/code";
import { MAX_BODY_VARIANTS } from "../limits";
import { NO_TOKEN, type Token, isCloser, isMacroLike, isOpener, wordSet } from "./token";

/** An `#if` with its live arms. Each starts with its "if" or "else" token. */
export interface Conditional {
  readonly arms: { readonly marker: Token; readonly items: Item[] }[];
  endif: Token;
}

export type Item = Token | Conditional;

/** Keeps every arm. */
export function allTokens(items: readonly Item[], out: Token[] = []): Token[] {
  for (const item of items) {
    if ("arms" in item) for (const arm of item.arms) allTokens(arm.items, out);
    else out.push(item);
  }
  return out;
}

export interface Variant {
  readonly tokens: Token[];
  /** What tells it from the variants after it. */
  readonly test: Expr | undefined;
}

/** One reading of the code, or more if arms that split a statement hold calls. */
export function variantsOf(items: readonly Item[]): Variant[] {
  const variants: Variant[] = [];
  for (let more = true; more && variants.length < MAX_BODY_VARIANTS;) {
    const chooser = new ArmChooser(items, variants);
    const tokens: Token[] = [];
    chooser.add(items, tokens, NO_TOKEN, NO_TOKEN, true);
    variants.push({ tokens, test: chooser.untried });
    more = chooser.untried !== undefined;
  }
  return variants;
}

const BEFORE_STATEMENT = wordSet("; { } : ) else");
const CONTINUES = wordSet("else catch , ) ]");

class ArmChooser {
  /** The condition of the first arm taken that has a rival with a call, or has a call and is tested elsewhere too. */
  untried: Expr | undefined;
  private tests?: ReadonlyMap<string, number>;

  constructor(
    private readonly all: readonly Item[],
    private readonly earlier: readonly Variant[],
  ) {}

  /** `before` and `after` are the tokens around the items. */
  add(items: readonly Item[], out: Token[], before: Token, after: Token, inBraces: boolean): void {
    const brackets: string[] = [];
    items.forEach((item, index) => {
      if ("arms" in item) {
        const next = items[index + 1] ?? after;
        const innermost = brackets.at(-1);
        const following = "arms" in next ? (firstToken(next) ?? NO_TOKEN) : next;
        this.conditional(item, out, out.at(-1) ?? before, following, innermost ? innermost === "{" : inBraces);
        return;
      }
      out.push(item);
      if (isOpener(item.text)) brackets.push(item.text);
      else if (isCloser(item.text)) brackets.pop();
    });
  }

  private conditional(
    { arms, endif }: Conditional,
    out: Token[],
    before: Token,
    after: Token,
    inBraces: boolean,
  ): void {
    const { untried } = this;
    const read = arms.map(({ marker, items }) => {
      const tokens: Token[] = [];
      this.add(items, tokens, before, after, inBraces);
      return { marker, tokens };
    });
    const append = (tokens: readonly Token[]): void => tokens.forEach((token) => out.push(token));
    const governed = before.text === ")" || before.text === "else";
    const whole = inBraces && read.every(({ tokens }) => isWhole(tokens, governed));
    if (whole && read.some(({ tokens }) => hasCaseLabel(tokens))) for (const { tokens } of read) append(tokens);
    else if (
      whole &&
      (before.kind !== "punct" && before.kind !== "word" ? before.kind !== "omp" : BEFORE_STATEMENT.has(before.text)) &&
      !CONTINUES.has(after.text) &&
      read.every(({ tokens }) => !CONTINUES.has(tokens[0]?.text ?? ""))
    ) {
      if (read.every(({ tokens }) => tokens.length === 0)) return;
      for (const { marker, tokens } of read) append([marker, ...tokens]);
      out.push(endif);
    } else if (read.every(({ tokens }) => tokens.at(-1)?.text === "," && depthAfter(tokens) === 0) && inBraces) {
      // Entries of a table.
      for (const { tokens } of read) append(tokens);
    } else {
      const variant = this.earlier.length;
      const taken = read[Math.min(variant, read.length - 1)];
      const test = taken?.marker.test;
      // An earlier variant stands for the builds in which this arm is live.
      if (!taken || (test && this.earlier.some((other) => keyOf(other.test) === keyOf(test)))) return;
      append(taken.tokens);
      const rivalCalls = read.slice(variant + 1).some(({ tokens }) => hasCall(tokens));
      const linked = variant === 0 && test !== undefined && hasCall(taken.tokens) && this.isTestedTwice(test);
      this.untried = untried ?? (rivalCalls || linked ? test : undefined) ?? this.untried;
    }
  }

  private isTestedTwice(test: Expr): boolean {
    this.tests ??= countTests(this.all);
    return (this.tests.get(subjectOf(test)) ?? 0) > 1;
  }
}

function keyOf(test: Expr | undefined): string {
  return JSON.stringify(test ?? null, (name, value: unknown) => (name === "at" ? undefined : value));
}

/** A condition and its opposite have one subject. */
function subjectOf(test: Expr | undefined): string {
  return keyOf(test?.kind === "unary" ? test.operand : test);
}

function countTests(items: readonly Item[], counts = new Map<string, number>()): Map<string, number> {
  for (const item of items)
    for (const arm of "arms" in item ? item.arms : []) {
      const subject = subjectOf(arm.marker.test);
      counts.set(subject, (counts.get(subject) ?? 0) + 1);
      countTests(arm.items, counts);
    }
  return counts;
}

function firstToken({ arms }: Conditional): Token | undefined {
  const first = arms[0]?.items[0];
  return first && "arms" in first ? firstToken(first) : first;
}

/** NaN if a bracket is closed that was not opened here. */
function depthAfter(tokens: readonly Token[]): number {
  let depth = 0;
  for (const { text } of tokens) {
    if (isOpener(text)) depth++;
    else if (isCloser(text) && --depth < 0) return NaN;
  }
  return depth;
}

/** Whole statements. After `if (…)` or `else`, an arm that is empty would leave that without its statement. */
function isWhole(tokens: readonly Token[], governed: boolean): boolean {
  const last = tokens.at(-1);
  if (!last) return !governed;
  if (depthAfter(tokens) !== 0) return false;
  if (last.text === ";" || last.text === "}" || last.text === ":" || last.kind === "endif") return true;
  const lastLine = tokens.findLast((token) => token.startsLine) ?? NO_TOKEN;
  const previous = tokens[tokens.lastIndexOf(lastLine) - 1];
  return (
    !governed &&
    isMacroLike(lastLine.text) &&
    (last === lastLine || last.text === ")") &&
    /^[;}]?$/.test(previous?.text ?? "")
  );
}

function hasCaseLabel(tokens: readonly Token[]): boolean {
  let depth = 0;
  return tokens.some(({ text }) => {
    depth += text === "{" ? 1 : text === "}" ? -1 : 0;
    return depth === 0 && (text === "case" || text === "default");
  });
}

function hasCall(tokens: readonly Token[]): boolean {
  return tokens.some((token, at) => {
    const previous = tokens[at - 1] ?? NO_TOKEN;
    return (
      token.text === "(" &&
      (previous.text === ">" || (previous.kind === "word" && !/^(?:if|for|while|sizeof)$/.test(previous.text)))
    );
  });
}
