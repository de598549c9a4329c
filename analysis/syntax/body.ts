/** The code that an outline left unread: a function's words and body, a variable's initialiser. */
import type { Block, Expr, Stmt } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import type { Body, Words } from "../facts/sources";
import type { Span } from "../facts/span";
import { CodeReader } from "./code-reader";
import { type Surroundings, codeVariants, everyToken } from "./code-tokens";
import { readName } from "./names";
import type { Deferred } from "./outline-facts";
import type { CppParser } from "./parser";
import { Run } from "./run";
import { isMacroLike, wordSet } from "./token";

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

export function readBody(deferred: Deferred, fn: FunctionFact, where: Surroundings, parser: CppParser): Body {
  const { file } = where.layout;
  const at = fn.bodyAt ?? fn.at;
  const written = deferred.params && new Run(file, codeVariants(deferred.params, where)[0]?.tokens ?? []);
  const params = written ? new CodeReader(written, parser).parameters(0) : fn.params;
  const readings = codeVariants(deferred.code, where).map(({ tokens, test }) => ({
    test,
    ...readCode(new Run(file, tokens), at, parser),
  }));
  const last = readings.pop();
  const block = readings.reduceRight<Block>(
    (otherwise, { test, block: then }) => (test ? blockOf([{ kind: "if", test, then, otherwise, at }], at) : then),
    last?.block ?? blockOf([], at),
  );
  return { params, initialisers: (readings[0] ?? last)?.initialisers ?? [], block };
}

export function blockOf(body: readonly Stmt[], at: Span): Block {
  return { kind: "block", body, scoped: true, at };
}

function readCode(run: Run, span: Span, parser: CppParser): Pick<Body, "initialisers" | "block"> {
  const reader = new CodeReader(run, parser);
  const initialisers: Body["initialisers"][number][] = [];
  const guarded = run.text(0) === "try";
  let at = Number(guarded);
  while (at < run.length && run.text(at) !== "{") {
    if (!run.isWord(at)) {
      at = run.after(at);
      continue;
    }
    const { name, end } = readName(run, at, run.length);
    const hasArguments = run.text(end) === "(" || run.text(end) === "{";
    if (hasArguments) initialisers.push({ name, value: reader.list(end) });
    at = hasArguments ? run.after(end) : end;
  }
  if (at >= run.length) return { initialisers, block: blockOf([], span) };
  if (!guarded && run.after(at) === run.length) return { initialisers, block: reader.block(at) };
  // A function-try-block is one statement. A closing brace too many ends the block early, and is dropped.
  const tokens = run.tokens.slice(at);
  const whole = guarded ? [run.at(at), run.at(0), ...tokens] : tokens.toSpliced(run.partner(at) - at, 1);
  return { initialisers, block: blockOf(new CodeReader(new Run(run.file, whole), parser).block(0).body, span) };
}

export function readInitialiser(deferred: Deferred, where: Surroundings, parser: CppParser): Expr {
  const run = new Run(where.layout.file, codeVariants(deferred.code, where)[0]?.tokens ?? []);
  const reader = new CodeReader(run, parser);
  return deferred.direct ? reader.list(0) : reader.expression(0, run.length);
}
