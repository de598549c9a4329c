/** The commands that only compute variables. */
import { folderOf, nameOf, resolve } from "../../paths";
import { safePattern } from "./patterns";
import { listOf, type Scope } from "./scope";

export function listCommand([action, name = "", ...args]: readonly string[], scope: Scope): void {
  const old = scope.get(name);
  const store = (items: readonly string[], into: string = name): void => scope.set(into, scope.budget.join(items, ";"));
  if (action === "APPEND") {
    scope.set(name, (old ? `${old};` : "") + args.join(";"));
    return;
  }
  const items = scope.list(name);
  const result = args.at(-1) ?? "";
  const [first = "", second = "", third = ""] = args;
  if (action === "PREPEND" || action === "INSERT") store([...args.slice(action === "INSERT" ? 1 : 0), ...items]);
  else if (action === "REMOVE_DUPLICATES") store([...new Set(items)]);
  else if (action === "LENGTH") scope.set(result, String(items.length));
  else if (action === "FIND") scope.set(result, String(items.indexOf(first)));
  else if (action === "JOIN") scope.set(result, scope.budget.join(items, first));
  else if (action === "GET") scope.set(result, items.at(Number(first)));
  else if (action === "REMOVE_AT") store(items.toSpliced(Number(first), 1));
  else if (action === "REMOVE_ITEM") {
    const removed = new Set(args);
    store(items.filter((item) => !removed.has(item)));
  } else if (action === "FILTER") {
    store(
      items.filter((item) => Boolean(safePattern(third, item, scope.budget)?.test(item)) === (first === "INCLUDE")),
    );
  } else if (action === "TRANSFORM" && (first === "PREPEND" || first === "APPEND")) {
    scope.budget.spend(items.length * second.length);
    const changed = items.map((item) => (first === "PREPEND" ? second + item : item + second));
    store(changed, third === "OUTPUT_VARIABLE" ? result : name);
  }
}

export function stringCommand([action, ...args]: readonly string[], scope: Scope): void {
  const [first = "", second = "", third = "", fourth = ""] = args;
  const from = (index: number): string => args.slice(index).join("");
  if (action === "TOLOWER") scope.set(second, first.toLowerCase());
  else if (action === "TOUPPER") scope.set(second, first.toUpperCase());
  else if (action === "STRIP") scope.set(second, first.trim());
  else if (action === "LENGTH") scope.set(second, String(first.length));
  else if (action === "FIND") scope.set(third, String(first.indexOf(second)));
  else if (action === "APPEND") scope.set(first, (scope.get(first) ?? "") + from(1));
  else if (action === "CONCAT") scope.set(first, from(1));
  else if (action === "CONFIGURE") scope.set(second, configured(first, scope));
  else if (action === "REPLACE") scope.set(third, first ? scope.budget.join(from(3).split(first), second) : from(3));
  else if (action === "SUBSTRING") {
    scope.set(fourth, first.slice(Number(second), third === "-1" ? undefined : Number(second) + Number(third)));
  } else if (action === "REGEX" && first === "REPLACE") {
    const subject = from(4);
    const pattern = safePattern(second, subject, scope.budget);
    scope.budget.spend(subject.length * third.length);
    const replacement = third
      .replaceAll("$", "$$$$")
      .replaceAll("\\0", "$$&")
      .replace(/\\(\d)/g, "$$$1");
    scope.set(fourth, pattern ? subject.replace(pattern, replacement) : subject);
  } else if (action === "REGEX") {
    const pattern = safePattern(second, from(3), scope.budget);
    const found = (pattern && from(3).match(pattern)) ?? [];
    scope.set(third, found.slice(0, first === "MATCH" ? 1 : undefined).join(";"));
  }
}

/** A template after `configure_file`. */
export function configured(text: string, scope: Scope): string {
  return text.replace(/@(\w+)@|\$\{(\w+)\}/g, (_, first?: string, second?: string) => {
    const value = scope.get(first ?? second ?? "") ?? "";
    scope.budget.spend(value.length);
    return value;
  });
}

export function fileNameComponent([result = "", path = "", part]: readonly string[], scope: Scope): void {
  const name = nameOf(path);
  const dot = part === "NAME_WLE" || part === "LAST_EXT" ? name.lastIndexOf(".") : name.indexOf(".");
  const stem = dot < 0 ? name : name.slice(0, dot);
  if (part === "NAME") scope.set(result, name);
  else if (part === "NAME_WE" || part === "NAME_WLE") scope.set(result, stem);
  else if (part === "EXT" || part === "LAST_EXT") scope.set(result, name.slice(stem.length));
  else if (part === "DIRECTORY" || part === "PATH") scope.set(result, folderOf(path));
  else scope.set(result, resolve(scope.get("CMAKE_CURRENT_SOURCE_DIR") ?? "", path));
}

/** `math(EXPR …)` with one operator, which is what loop bounds use. */
export function mathCommand([, result = "", expression = ""]: readonly string[], scope: Scope): void {
  const [, left, operator, right] = /^ *(-?\d+) *([-+*]) *(\d+) *$/.exec(expression) ?? [];
  const [a, b] = [Number(left), Number(right)];
  scope.set(result, operator ? String(operator === "+" ? a + b : operator === "-" ? a - b : a * b) : "");
}

export function parseArguments(args: readonly string[], scope: Scope): void {
  const fromCall = args[0] === "PARSE_ARGV";
  const [prefix, flags, single, multiple, ...rest] = args.slice(fromCall ? 2 : 0);
  const given = fromCall ? scope.list("ARGV").slice(Number(args[1])) : rest.flatMap(listOf);
  const switches = new Set(listOf(flags));
  const singles = new Set(listOf(single));
  const values = new Map([...singles, ...listOf(multiple), "UNPARSED_ARGUMENTS"].map((key) => [key, [] as string[]]));
  scope.budget.spend((values.size + switches.size) * (prefix?.length ?? 0));
  for (const flag of switches) scope.set(`${prefix}_${flag}`, "FALSE");
  let key = "UNPARSED_ARGUMENTS";
  for (const word of given) {
    if (values.has(word)) key = word;
    else if (switches.has(word)) scope.set(`${prefix}_${word}`, "TRUE");
    else values.get(key)?.push(word);
    if (switches.has(word) || (singles.has(key) && word !== key)) key = "UNPARSED_ARGUMENTS";
  }
  for (const [name, items] of values) scope.set(`${prefix}_${name}`, items.join(";"));
}

/** The values that a `foreach` goes through. */
export function loopItems([mode, ...rest]: readonly string[], scope: Scope): string[] {
  if (mode === "RANGE") {
    const [start = 0, stop = 0, step = 1] = (rest.length === 1 ? ["0", ...rest] : rest).map(Number);
    const length = Math.max(0, Math.floor((stop - start) / (step || 1)) + 1) || 0;
    scope.budget.spend(length * 50);
    return Array.from({ length }, (_, index) => String(start + index * step));
  }
  if (mode !== "IN") return mode === undefined ? [] : [mode, ...rest];
  let lists = false;
  return rest.flatMap((word) => {
    if (word !== "LISTS" && word !== "ITEMS") return lists ? scope.list(word) : [word];
    lists = word === "LISTS";
    return [];
  });
}
