/** OpenMP's constructs, as threads, locks and atomics. */
import type { Stmt } from "../facts/code";
import { evaluate } from "./expressions";
import { is, type Node } from "./graph";
import type { Lowering } from "./lowering";
import { lowerStatement } from "./statements";
import { pathOf, type Path } from "./values";

type Construct = Extract<Stmt, { kind: "omp" }>;

export function lowerOpenMp(lowering: Lowering, stmt: Construct): void {
  const { directive, clauses, body, at } = stmt;
  const { graph } = lowering;
  const { inside } = graph;
  const spawn = (many: boolean): void => {
    if (graph.alive) graph.inside = { ...inside, thread: graph.force({ kind: "spawn", many }, lowering.site(at)) };
  };
  const first = graph.nodes.length;
  const mutex = mutexOf(stmt);
  const parallel = /^(parallel|task(?!group))/.test(directive);
  if (mutex) lowering.emit({ kind: "lock", mutex, shared: false }, at);
  else if (parallel) spawn(!hasOneThread(stmt));
  else if (/^(single|master|masked|section)\b/.test(directive)) {
    // One thread of the team runs it; a section runs beside the other sections.
    graph.inside = { ...inside, thread: inside.thread?.inside.thread };
    if (directive.startsWith("section") && inside.thread) spawn(false);
  } else if (directive.startsWith("atomic")) atomicStatement(lowering, body);
  lowerStatement(lowering, body);
  if (/\b(for|taskloop)\b/.test(directive)) giveIndex(graph.inside.thread, graph.nodes.slice(first), body);
  graph.inside = inside;
  if (mutex) lowering.emit({ kind: "unlock", mutex }, at);
  else if (parallel || (directive === "sections" && !/\bnowait\b/.test(clauses)))
    lowering.emit({ kind: "join", threads: graph.nodes.slice(first).filter((node) => is(node, "spawn")) }, at);
}

/** The counter of a loop that a team shares out differs for each of its threads. It is known once the loop is lowered. */
function giveIndex(team: Node | undefined, nodes: readonly Node[], loop: Stmt): void {
  const counter = nodes.find(
    (node) => is(node, "assign") && loop.kind === "loop" && (node.stmt === loop.init || loop.each),
  );
  if (team && is(team, "spawn") && counter && is(counter, "assign") && !team.effect.index)
    Object.assign(team.effect, { index: counter.effect.target });
}

/** Critical sections of one name share a lock. The turns of a loop pass its `ordered` block one at a time. */
function mutexOf({ directive, clauses, at }: Construct): Path | undefined {
  if (directive === "ordered")
    return pathOf({ kind: "global", key: `<omp ordered@${at.file}:${at.start}>`, name: "omp ordered" });
  if (directive !== "critical") return undefined;
  const name = ["omp critical", ...(/^\(\w+\)/.exec(clauses) ?? [])].join(" ");
  return pathOf({ kind: "global", key: `<${name}>`, name });
}

function hasOneThread({ directive, clauses }: Construct): boolean {
  return /^parallel (master|masked)$/.test(directive) || /\b(num_threads\(1\)|if\((0|false)\))/.test(clauses);
}

function atomicStatement(lowering: Lowering, body: Stmt): void {
  const expr = body.kind === "expr" ? body.expr : undefined;
  const target = expr?.kind === "assign" ? expr.target : expr?.kind === "unary" ? expr.operand : undefined;
  if (target) lowering.emit({ kind: "atomic", target: evaluate(lowering, target), scope: "host" }, body.at);
}
