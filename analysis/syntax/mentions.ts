/** What a function does with names, as far as its tokens show. These answers decide what is worth parsing. */
import type { Words } from "../facts/sources";
import { matchesAt, wordEnds } from "./chars";
import { type Surroundings, everyToken } from "./code-tokens";
import type { Deferred } from "./outline-facts";
import { Run } from "./run";
import { isMacroLike, wordSet } from "./token";

const FILLS = /^(?:push|emplace|reset$|insert$)/;
const STORES = /\s*(?:\[[^\]\n]*\]\s*)?=\s*[&(/\\A-Za-z_:]/y;
const BEFORE_CALL = wordSet("return else do throw new delete case template co_await co_return co_yield not and or");
const BEFORE_TYPE = wordSet("; { } :: const static");
const AFTER_OBJECT = wordSet("; ( {");

export function readWords(deferred: Deferred, where: Surroundings): Words {
  const [all, called, objects] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const run = new Run(where.layout.file, everyToken(deferred.code, where));
  /** Where the name in `Type name(…)` stands, after the latest type. */
  let declared = -1;
  for (let at = 0; at < run.length; at++) {
    const { kind, text } = run.at(at);
    if (kind === "omp") all.add("#omp");
    else if (text === "<<" && run.text(at + 1) === "<") all.add("<<<");
    if (kind !== "word") continue;
    all.add(text);
    if (at === declared && run.text(at + 1) === "(") continue;
    let next = run.text(at + 1) === "<" ? run.closingAngle(at + 1, run.length) + 1 : at + 1;
    if (next === 0) continue;
    if (run.isWord(next) ? AFTER_OBJECT.has(run.text(next + 1)) : run.text(next) === "{") {
      if (BEFORE_CALL.has(text)) continue;
      if (run.text(at - 1) !== "::" || run.text(at - 2) !== "std") objects.add(text);
      // `a < b && c > f(x)` has the same form.
      if (next === at + 1 ? !isMacroLike(text) : BEFORE_TYPE.has(run.text(at - 1))) declared = next;
    }
    // `(kernel)<<<`
    if (run.text(next) === ")" && run.text(next + 1) === "<<") next++;
    if (run.text(next) === "(" || (run.text(next) === "<<" && run.text(next + 1) === "<")) called.add(text);
  }
  return { all, called, objects };
}

export function readChanges(deferred: Deferred, where: Surroundings): Set<string> {
  const run = new Run(where.layout.file, everyToken(deferred.code, where));
  const changed = new Set<string>();
  const body = run.text(0) === ":" || run.text(1) === ":" ? run.partner(run.length - 1) : 0;
  for (let at = 0; at < run.length; at++) {
    const { kind, text } = run.at(at);
    if (text === "&" && (!run.isWord(at - 1) || run.text(at - 1) === "return")) {
      // Casts and parentheses may stand before the name.
      for (let inside = at + 1; run.isWord(inside) || /^(?:[.([\]*]|->|::)$/.test(run.text(inside)); inside++)
        if (run.isWord(inside)) changed.add(run.text(inside));
    }
    if (kind !== "word") continue;
    const after = afterSubscripts(run, at + 1);
    const next = run.text(after);
    const initialised = at < body && (next === "(" || next === "{");
    if (initialised || next === "=" || ((next === "." || next === "->") && FILLS.test(run.text(after + 1))))
      changed.add(text);
  }
  return changed;
}

export function readStores(deferred: Deferred, where: Surroundings): Map<string, Set<string>> {
  const run = new Run(where.layout.file, everyToken(deferred.code, where));
  const stores = new Map<string, Set<string>>();
  for (let at = 0; at < run.length; at++) {
    const equals = afterSubscripts(run, at + 1);
    if (!run.isWord(at) || run.text(equals) !== "=") continue;
    const names = stores.get(run.text(at)) ?? new Set();
    stores.set(run.text(at), names);
    for (let value = equals + 1; value < run.length && !/^[;=]$/.test(run.text(value)); value++) {
      if (!run.isWord(value) || /^(?:\.|->)$/.test(run.text(value - 1))) continue;
      if (run.text(value + 1) === "(") value = run.partner(value + 1);
      else names.add(run.text(value));
    }
  }
  return stores;
}

/** Whether a text has `word = …` or `word[…] = …` with a value that may name something. */
export function storesTo(text: string, word: string): boolean {
  return wordEnds(text, word).some((end) => matchesAt(STORES, text, end));
}

function afterSubscripts(run: Run, start: number): number {
  let at = start;
  while (run.text(at) === "[") at = run.after(at);
  return at;
}
