/** Make's variables and functions. */
import { folderOf, nameOf } from "../../paths";
import type { Budget } from "../reading";

export interface MakeVariable {
  readonly text: string;
  /** Assigned with `:=`: `text` is already expanded. */
  readonly simple: boolean;
}

export type Lookup = (name: string) => MakeVariable | undefined;

export interface Surroundings {
  readonly budget: Budget;
  wildcard(pattern: string): string[];
  evaluate(text: string, lookup: Lookup): void;
}

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** What `%` stands for when a word matches a pattern. */
export function stemOf(pattern: string, word: string): string | undefined {
  const percent = pattern.indexOf("%");
  if (percent < 0) return pattern === word ? "" : undefined;
  const end = word.length - (pattern.length - percent - 1);
  const fits =
    end >= percent && word.startsWith(pattern.slice(0, percent)) && word.endsWith(pattern.slice(percent + 1));
  return fits ? word.slice(percent, end) : undefined;
}

export function withStem(pattern: string, stem: string): string {
  return pattern.replace("%", () => stem);
}

/** The first of `characters` that is outside brackets, or -1. */
export function findOutside(text: string, characters: string, from: number = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text.charAt(at);
    if (depth === 0 && characters.includes(character)) return at;
    if (character === "(" || character === "{") depth++;
    else if (depth > 0 && (character === ")" || character === "}")) depth--;
  }
  return -1;
}

export function bind(lookup: Lookup, values: ReadonlyMap<string, string>): Lookup {
  return (name) => {
    const text = values.get(name);
    return text === undefined ? lookup(name) : { text, simple: true };
  };
}

export class Expander {
  /** Make stops at a variable that refers to itself; here it is empty. */
  private readonly active = new Set<MakeVariable>();

  constructor(private readonly around: Surroundings) {}

  expand(text: string, lookup: Lookup): string {
    const { budget } = this.around;
    budget.spend(text.length);
    let result = "";
    let done = 0;
    for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", done)) {
      result += text.slice(done, at);
      const next = text.charAt(at + 1);
      const bracketed = next === "(" || next === "{";
      const end = bracketed ? findOutside(text, ")}", at + 2) : at + 1;
      if (end < 0) return result;
      const inner = bracketed ? text.slice(at + 2, end) : next;
      const value = next === "$" ? "$" : budget.nested(() => this.reference(inner, lookup));
      budget.spend(value.length);
      result += value;
      done = end + 1;
    }
    return result + text.slice(done);
  }

  value(name: string, lookup: Lookup): string {
    const variable = lookup(name);
    if (!variable || this.active.has(variable)) return "";
    if (variable.simple) return variable.text;
    this.active.add(variable);
    try {
      return this.expand(variable.text, lookup);
    } finally {
      this.active.delete(variable);
    }
  }

  private reference(inner: string, lookup: Lookup): string {
    const call = /^([a-z-]+)\s+/.exec(inner);
    if (call?.[1]) return this.call(call[1], splitArguments(inner.slice(call[0].length)), lookup);
    const name = this.expand(inner, lookup);
    const colon = name.indexOf(":");
    const equals = colon < 0 ? -1 : name.indexOf("=", colon);
    if (equals < 0) return this.value(name, lookup);
    const [from, to] = [name.slice(colon + 1, equals), name.slice(equals + 1)];
    const prefix = from.includes("%") ? "" : "%";
    return this.transform("patsubst", [prefix + from, prefix + to, this.value(name.slice(0, colon), lookup)]);
  }

  private call(name: string, args: readonly string[], lookup: Lookup): string {
    const arg = (index: number): string => this.expand(args[index] ?? "", lookup);
    const all = (): string[] => args.map((_, index) => arg(index));
    switch (name) {
      case "if":
        return arg(0).trim() ? arg(1) : arg(2);
      case "or":
        return all().find((value) => value.trim()) ?? "";
      case "and":
        return all().reduce((sofar, value) => sofar.trim() && value);
      case "foreach": {
        const [variable, body] = [arg(0).trim(), args.slice(2).join(",")];
        const turn = (word: string): string =>
          this.around.budget.nested(() => this.expand(body, bind(lookup, new Map([[variable, word]]))));
        return wordsOf(arg(1)).map(turn).join(" ");
      }
      case "call": {
        const values = new Map(all().map((value, index) => [String(index), value]));
        return this.expand(lookup(values.get("0")?.trim() ?? "")?.text ?? "", bind(lookup, values));
      }
      case "eval":
        this.around.evaluate(this.expand(args.join(","), lookup), lookup);
        return "";
      case "value":
        return lookup(arg(0))?.text ?? "";
      case "shell":
      case "error":
      case "warning":
      case "info":
        return "";
      default:
        return this.transform(name, all());
    }
  }

  /** The functions that take their arguments expanded. */
  private transform(name: string, [first = "", second = "", third = ""]: readonly string[]): string {
    const { budget } = this.around;
    const each = (list: string, change: (word: string) => string): string => {
      const words = wordsOf(list);
      budget.spend(words.length * (10 + (list === first ? 0 : first.length) + (list === third ? second.length : 0)));
      return words.map(change).filter(Boolean).join(" ");
    };
    const suffix = (word: string): string => /\.[^./]*$/.exec(word)?.[0] ?? "";
    switch (name) {
      case "subst":
        return first ? budget.join(third.split(first), second) : third;
      case "patsubst":
        return each(third, (word) => {
          const stem = stemOf(first.trim(), word);
          return stem === undefined ? word : withStem(second.trim(), stem);
        });
      case "filter":
      case "filter-out": {
        const patterns = wordsOf(first);
        const matches = (word: string): boolean => patterns.some((pattern) => stemOf(pattern, word) !== undefined);
        return each(second, (word) => (matches(word) === (name === "filter") ? word : ""));
      }
      case "addprefix":
        return each(second, (word) => first.trim() + word);
      case "addsuffix":
        return each(second, (word) => word + first.trim());
      case "basename":
        return each(first, (word) => word.slice(0, word.length - suffix(word).length));
      case "suffix":
        return each(first, suffix);
      case "dir":
        return each(first, (word) => `${folderOf(word) || "."}/`);
      case "notdir":
        return each(first, nameOf);
      case "wildcard":
        return each(first, (word) => this.around.wildcard(word).join(" "));
      case "strip":
      case "abspath":
      case "realpath":
        return each(first, (word) => word);
      case "sort":
        return [...new Set(wordsOf(first))].sort().join(" ");
      case "findstring":
        return second.includes(first) ? first : "";
      case "firstword":
        return wordsOf(first)[0] ?? "";
      case "lastword":
        return wordsOf(first).at(-1) ?? "";
      case "word":
        return wordsOf(second)[Number(first) - 1] ?? "";
      case "words":
        return String(wordsOf(first).length);
      default:
        return "";
    }
  }
}

export function splitArguments(text: string): string[] {
  const args: string[] = [];
  let done = 0;
  for (let comma = findOutside(text, ","); comma >= 0; comma = findOutside(text, ",", done)) {
    args.push(text.slice(done, comma));
    done = comma + 1;
  }
  return [...args, text.slice(done)];
}
