/** The code that an outline left unread: a function's body and default arguments, a variable's initialiser. */
import type { Block, Expr, Local, Stmt } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import type { Body } from "../facts/sources";
import type { Span } from "../facts/span";
import { CodeReader } from "./code-reader";
import { type Surroundings, codeVariants } from "./code-tokens";
import { readName } from "./names";
import type { Deferred } from "./outline-facts";
import type { CppParser } from "./parser";
import { Run } from "./run";

export function readBody(deferred: Deferred, fn: FunctionFact, where: Surroundings, parser: CppParser): Body {
  const { file } = where.layout;
  const at = fn.bodyAt ?? fn.at;
  const params = readDefaults(deferred, where, parser) ?? fn.params;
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

/** The parameters with their default arguments; undefined if none has one. */
export function readDefaults({ params }: Deferred, where: Surroundings, parser: CppParser): Local[] | undefined {
  const run = params && new Run(where.layout.file, codeVariants(params, where)[0]?.tokens ?? []);
  return run && new CodeReader(run, parser).parameters(0);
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
