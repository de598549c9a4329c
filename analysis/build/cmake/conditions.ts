/** The conditions of `if` and `while`. */
import { STEP } from "../reading";
import type { Argument } from "./parse";
import { safePattern } from "./patterns";
import type { Scope } from "./scope";

export interface Questions {
  /** Called for each variable that the result depends on. */
  variable(name: string): string | undefined;
  /** `EXISTS`, `TARGET`, `COMMAND` and the like. */
  test(keyword: string, operand: string): boolean;
}

interface Word {
  readonly text: string;
  readonly quoted: boolean;
}

const UNARY = /^(EXISTS|TARGET|COMMAND|POLICY|TEST|IS_[A-Z]+)$/;
const BINARY = /^((STR|VERSION_)?(EQUAL|LESS|GREATER|LESS_EQUAL|GREATER_EQUAL)|MATCHES|IN_LIST)$/;
const FALSE = /^(|0|OFF|NO|FALSE|N|IGNORE|NOTFOUND)$|-NOTFOUND$/i;
const TRUE = /^(ON|YES|TRUE|Y|-?\d+)$/i;

export function holds(args: readonly Argument[], scope: Scope, questions: Questions): boolean {
  const words = args.flatMap((arg) => scope.argument(arg).map((text) => ({ text, quoted: arg.quoting !== "none" })));
  scope.budget.spend(STEP * (words.length + 2));
  let at = 0;
  const take = (keyword: string | RegExp): string | undefined => {
    const word = words[at];
    if (!word || word.quoted) return undefined;
    const fits = typeof keyword === "string" ? word.text === keyword : keyword.test(word.text);
    return fits ? words[at++]?.text : undefined;
  };
  const next = (): Word => words[at++] ?? { text: "", quoted: true };
  const valueOf = (word: Word): string => (word.quoted ? undefined : scope.get(word.text)) ?? word.text;

  const either = (): boolean => {
    let result = both();
    while (take("OR")) result = both() || result;
    return result;
  };
  const both = (): boolean => {
    let result = single();
    while (take("AND")) result = single() && result;
    return result;
  };
  const single = (): boolean => {
    if (take("NOT")) return !scope.budget.nested(single);
    if (take("(")) {
      const result = scope.budget.nested(either);
      take(")");
      return result;
    }
    if (take("DEFINED")) return questions.variable(next().text) !== undefined;
    const test = take(UNARY);
    if (test) return questions.test(test, next().text);
    const left = next();
    const operator = take(BINARY);
    if (!operator) {
      if (FALSE.test(left.text)) return false;
      return TRUE.test(left.text) || (!left.quoted && !FALSE.test(questions.variable(left.text) ?? ""));
    }
    // A bare word on the left is a variable; one that came out of `${…}` is usually a value.
    if (args.some((arg) => arg.quoting === "none" && arg.text === left.text)) questions.variable(left.text);
    const right = next();
    if (operator === "IN_LIST") return scope.list(right.text).includes(valueOf(left));
    if (operator === "MATCHES") return matches(valueOf(left), right.text, scope);
    return compare(operator, valueOf(left), valueOf(right));
  };
  return either();
}

function matches(subject: string, source: string, scope: Scope): boolean {
  const match = safePattern(source, subject, scope.budget)?.exec(subject);
  match?.forEach((group, index) => scope.set(`CMAKE_MATCH_${index}`, group));
  return Boolean(match);
}

function compare(operator: string, left: string, right: string): boolean {
  const numeric = operator.startsWith("VERSION") ? parseFloat : Number;
  const order = operator.startsWith("STR")
    ? Number(left > right) - Number(left < right)
    : numeric(left) - numeric(right);
  if (order === 0) return operator.endsWith("EQUAL");
  return order < 0 ? operator.includes("LESS") : order > 0 && operator.includes("GREATER");
}
