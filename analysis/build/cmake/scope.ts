/** CMake's variables, and the expansion of arguments. */
import type { Budget } from "../reading";
import type { Argument } from "./parse";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "", ";": ";" };

const PIECE = /[^$\\}]+|\$(?:ENV|CACHE)?\{|\\[^]|[^]/g;

export function listOf(value: string | undefined): string[] {
  if (!value) return [];
  return value.includes(";") ? value.split(";").filter(Boolean) : [value];
}

export class Scope {
  private readonly values = new Map<string, string | undefined>();

  constructor(
    readonly budget: Budget,
    readonly parent?: Scope,
  ) {}

  get(name: string): string | undefined {
    return this.values.get(name) ?? (this.values.has(name) ? undefined : this.parent?.get(name));
  }

  set(name: string, value: string | undefined): void {
    this.values.set(name, value);
  }

  list(name: string): string[] {
    const value = this.get(name);
    this.budget.spend(value?.length ?? 0);
    return listOf(value);
  }

  /** `set(… PARENT_SCOPE)`, which leaves this scope's value as it was. */
  setInParent(name: string, value: string): void {
    this.set(name, this.get(name));
    this.parent?.set(name, value);
  }

  /** Replaces `${…}` and escapes. */
  expand(text: string): string {
    this.budget.spend(text.length);
    if (!text.includes("$") && !text.includes("\\")) return text;
    const outer: string[] = [];
    let result = "";
    for (const piece of text.match(PIECE) ?? []) {
      if (piece.startsWith("$") && piece.length > 1) {
        outer.push(result);
        result = piece === "$ENV{" ? "ENV " : "";
      } else if (piece === "}" && outer.length > 0) {
        const value = this.get(result) ?? "";
        this.budget.spend(value.length);
        result = `${outer.pop()}${value}`;
      } else result += piece.startsWith("\\") ? (ESCAPES[piece.charAt(1)] ?? piece.charAt(1)) : piece;
    }
    return result;
  }

  /** An unquoted argument that holds a list becomes one argument for each item. */
  argument({ text, quoting }: Argument): string[] {
    if (quoting === "brackets") return [text];
    const values = quoting === "quotes" ? [this.expand(text)] : listOf(this.expand(text));
    this.budget.spend(values.length * 5);
    return values;
  }
}
