/** OpenMP's constructs, as threads, locks and atomics. */
import type { Stmt } from "../facts/code";
import { evaluate } from "./expressions";
import type { Lowering } from "./lowering";
import { lowerStatement } from "./statements";
import { pathOf } from "./values";

export function lowerOpenMp(lowering: Lowering, { directive, body, at }: Extract<Stmt, { kind: "omp" }>): void {
  const { graph } = lowering;
  const { inside } = graph;
  const spawn = (many: boolean): void => {
    if (graph.alive) graph.inside = { ...inside, thread: graph.force({ kind: "spawn", many }, lowering.site(at)) };
  };
  const critical = /^critical\s*(?:\(\s*(\w+))?/.exec(directive);
  const name = `omp critical${critical?.[1] ? ` (${critical[1]})` : ""}`;
  const mutex = critical && pathOf({ kind: "global", key: `<${name}>`, name });
  const parallel = /^(parallel|task(?!group))/.test(directive) && !/num_threads\s*\(\s*1\s*\)/.test(directive);
  if (mutex) lowering.emit({ kind: "lock", mutex, shared: false }, at);
  else if (parallel) spawn(true);
  else if (/^(single|master|masked|section)\b/.test(directive)) {
    // One thread of the team runs it; a section runs beside the other sections.
    graph.inside = { ...inside, thread: inside.thread?.inside.thread };
    if (directive.startsWith("section") && inside.thread) spawn(false);
  } else if (directive.startsWith("atomic")) atomicStatement(lowering, body);
  lowerStatement(lowering, body);
  graph.inside = inside;
  if (mutex) lowering.emit({ kind: "unlock", mutex }, at);
  else if (parallel || /^sections\b(?!.*\bnowait\b)/.test(directive)) lowering.emit({ kind: "join" }, at);
}

function atomicStatement(lowering: Lowering, body: Stmt): void {
  const expr = body.kind === "expr" ? body.expr : undefined;
  const target = expr?.kind === "assign" ? expr.target : expr?.kind === "unary" ? expr.operand : undefined;
  if (target) lowering.emit({ kind: "atomic", target: evaluate(lowering, target), scope: "host" }, body.at);
}
