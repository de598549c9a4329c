/** Lowers statements to nodes and edges. */
import { SMART_POINTER_TYPE } from "../apis/host";
import type { Block, Expr, Stmt, Switch } from "../facts/code";
import type { Span } from "../facts/span";
import { flatMapped } from "../lists";
import { opposite } from "./branches";
import { splitOn, splitOnValue } from "./conditions";
import { argumentOf, declareAll } from "./declarations";
import { evaluate, isPlace } from "./expressions";
import { guardsOf } from "./graph";
import type { Lowering } from "./lowering";
import { lowerLoop } from "./loops";
import { mutationsIn } from "./mutations";
import { construct, guardsIn } from "./objects";
import { lowerOpenMp } from "./openmp";
import { operate } from "./operators";
import { onlyLogs, withoutReport } from "./reports";
import { Scope, type Cleanup, type Jump } from "./scope";
import { isConfiguration, paths, UNKNOWN, type Value } from "./values";
import { converted } from "./wrappers";

type Of<K extends Stmt["kind"]> = Extract<Stmt, { kind: K }>;

export function lowerStatement(lowering: Lowering, stmt: Stmt): void {
  if (!lowering.graph.alive && mutationsIn(stmt).labels.size === 0) return;
  lowering.budget.spend();
  if (onlyLogs(lowering, stmt)) return;
  lowering.budget.nesting++;
  const { stmt: outer, temporaries } = lowering;
  lowering.stmt = stmt;
  lowering.temporaries = [];
  lowerKind(lowering, stmt);
  for (const temporary of lowering.temporaries.toReversed()) temporary.run(stmt.at);
  lowering.budget.nesting--;
  lowering.stmt = outer;
  lowering.temporaries = temporaries;
}

function lowerKind(lowering: Lowering, stmt: Stmt): void {
  const { graph } = lowering;
  const { activation } = lowering.scope;
  switch (stmt.kind) {
    case "block":
      lowerBlock(lowering, stmt);
      break;
    case "expr":
      evaluate(lowering, stmt.expr);
      break;
    case "declare":
      declareAll(lowering, stmt.variables);
      break;
    case "alias":
      activation.setting = activation.setting.withAlias(stmt.name, stmt.type);
      break;
    case "if":
      lowerIf(lowering, stmt);
      break;
    case "loop":
      inScope(lowering, stmt, () => {
        lowerLoop(lowering, stmt);
      });
      break;
    case "switch":
      inScope(lowering, stmt, () => {
        lowerSwitch(lowering, stmt);
      });
      break;
    case "return":
      lowerReturn(lowering, stmt.value ? returned(lowering, stmt.value) : UNKNOWN, stmt.at);
      break;
    case "break":
      jump(lowering, activation.breaks.at(-1), stmt.at);
      break;
    case "continue":
      jump(lowering, activation.continues.at(-1), stmt.at);
      break;
    case "throw":
      jump(lowering, lowering.handlers.at(-1), stmt.at);
      break;
    case "goto":
    case "label":
      lowerLabel(lowering, stmt);
      break;
    case "try": {
      // Only a visible `throw` leads to a handler: library calls are taken to succeed.
      const thrown: Jump = { scope: lowering.scope, arrivals: [] };
      lowering.handlers.push(thrown);
      const body = graph.on(graph.branch, () => {
        lowerStatement(lowering, stmt.body);
      });
      lowering.handlers.pop();
      const handled = stmt.handlers.map((handler) => {
        graph.join(thrown.arrivals);
        lowerStatement(lowering, handler);
        return graph.leave();
      });
      graph.join([body, ...handled]);
      break;
    }
    case "omp":
      lowerOpenMp(lowering, stmt);
  }
}

export function closingBrace({ at }: Stmt): Span {
  return at.macro ? at : { file: at.file, start: at.end - 1, end: at.end };
}

function inScope(lowering: Lowering, stmt: Stmt, lower: () => void): void {
  const outer = lowering.scope;
  const scope = (lowering.scope = new Scope(outer.activation, outer));
  scope.labels = (): ReadonlySet<string> => mutationsIn(stmt).labels;
  lower();
  if (lowering.graph.alive) for (const cleanup of scope.cleanups.toReversed()) cleanup.run(closingBrace(stmt));
  lowering.graph.forget(scope.owned);
  lowering.scope = outer;
}

function lowerBlock(lowering: Lowering, block: Block): void {
  const lower = (): void => {
    for (const stmt of block.body) lowerStatement(lowering, stmt);
  };
  if (block.scoped) inScope(lowering, block, lower);
  else lower();
}

function lowerIf(lowering: Lowering, stmt: Of<"if">): void {
  const { graph } = lowering;
  const [yes, no] = splitOn(lowering, stmt.test);
  const then = graph.on(yes, () => lowerArm(lowering, withoutReport(stmt.then)));
  const otherwise = graph.on(no, () => stmt.otherwise && lowerArm(lowering, stmt.otherwise));
  graph.join([then, otherwise]);
}

/** Where several `#if` arms declare one name, a later arm means the variable of its own configuration. */
function lowerArm(lowering: Lowering, arm: Stmt): void {
  const { scope, graph } = lowering;
  const { guard } = graph.branch;
  if (!guard || !isConfiguration(guard.test.subject)) {
    lowerStatement(lowering, arm);
    return;
  }
  const tests = guardsOf({ guard });
  for (const { slots, conditional } of scope.chain())
    for (const [slot, { name, under }] of conditional ?? [])
      if (!under.some((other) => tests.some((test) => opposite(test, other)))) slots.set(name, slot);
  const before = new Set(scope.slots.values());
  lowerStatement(lowering, arm);
  for (const [name, slot] of scope.slots)
    if (!before.has(slot) && !scope.conditional?.has(slot))
      (scope.conditional ??= new Map()).set(slot, { name, under: tests });
}

/** Ends the lives of everything declared between here and an outer scope. */
function unwind(lowering: Lowering, stays: (scope: Scope) => boolean, at: Span): void {
  for (const scope of lowering.scope.chain()) {
    if (stays(scope)) return;
    for (const cleanup of scope.cleanups.toReversed()) cleanup.run(at);
  }
}

function jump(lowering: Lowering, target: Jump | undefined, at: Span): void {
  if (target) unwind(lowering, (scope) => scope === target.scope, at);
  const branch = lowering.graph.leave();
  target?.arrivals.push(branch);
}

/** `return {a, b};` builds the function's return type. */
function returned(lowering: Lowering, expr: Expr): Value {
  const type = lowering.frame.lambda ? undefined : lowering.ref(lowering.frame.fn.returns);
  // A reference to a number is as good as read. One to an object is only handed on.
  const named = type?.type.reference && isPlace(expr) && !lowering.isNumeric(type);
  const value = named ? argumentOf(lowering, expr, false).value : evaluate(lowering, expr);
  const braces = type && expr.kind === "list" && !expr.type && value.kind === "computed";
  const built = braces ? lowering.resolve(type) : undefined;
  const builds = braces && built && (built.classes.length > 0 || SMART_POINTER_TYPE.test(built.name));
  return builds ? construct(lowering, type, value, expr.at) : converted(lowering, value, type, expr.at);
}

export function lowerReturn(lowering: Lowering, value: Value, at: Span): void {
  const { activation } = lowering.scope;
  let { temporaries } = lowering;
  let cleanups = lowering.scope.living();
  if (temporaries.length + cleanups.length > 0) {
    const kept = objectsIn(lowering, value);
    const ends = ({ root }: Cleanup): boolean => !kept.has(root.key);
    for (const cleanup of temporaries.concat(cleanups))
      if (!ends(cleanup) && !activation.handedOver.includes(cleanup)) activation.handedOver.push(cleanup);
    [temporaries, cleanups] = [temporaries.filter(ends), cleanups.filter(ends)];
  }
  for (const temporary of temporaries.toReversed()) temporary.run(at);
  lowering.temporaries = [];
  if (value.key !== UNKNOWN.key) lowering.emit({ kind: "assign", target: activation.result, value, bound: true }, at);
  if (!lowering.graph.alive) return;
  activation.returns.push(value);
  activation.exits.leave(lowering, cleanups, at);
}

/** The roots of the objects that a function hands over when it returns a value. */
function objectsIn(lowering: Lowering, value: Value): ReadonlySet<string> {
  if (lowering.isPointer(value.type) || lowering.isNumeric(value.type)) return new Set();
  const parts = value.kind === "computed" ? value.operands : (paths(value)[0]?.root.items ?? []);
  const whole = flatMapped([value, ...parts, ...guardsIn(lowering, value)], paths).filter(
    ({ steps }) => steps.length === 0,
  );
  return new Set(whole.map(({ root }) => root.key));
}

function lowerLabel(lowering: Lowering, stmt: Of<"goto" | "label">): void {
  const { graph } = lowering;
  const { labels } = lowering.scope.activation;
  const label = labels.get(stmt.label) ?? { arrivals: [] };
  labels.set(stmt.label, label);
  if (stmt.kind === "label") {
    graph.join([graph.branch, ...label.arrivals]);
    lowering.emit({ kind: "pass" }, stmt.at);
    label.back = graph.branch;
    return;
  }
  unwind(lowering, (scope) => scope.labels?.().has(stmt.label) ?? true, stmt.at);
  const head = label.back?.tails[0];
  if (head) graph.loopTo(head);
  else label.arrivals.push(graph.leave());
}

function lowerSwitch(lowering: Lowering, stmt: Switch): void {
  const { graph, scope } = lowering;
  const value = evaluate(lowering, stmt.value);
  const entries = stmt.cases.map(({ label }) => {
    if (!label) return undefined;
    const [yes, no] = splitOnValue(lowering, operate("==", value, evaluate(lowering, label)), label.at);
    graph.branch = no;
    return yes;
  });
  const unmatched = graph.leave();
  const broken: Jump = { scope, arrivals: entries.includes(undefined) ? [] : [unmatched] };
  scope.activation.breaks.push(broken);
  stmt.cases.forEach(({ body }, index) => {
    graph.join([graph.branch, entries[index] ?? unmatched]);
    lowerStatement(lowering, body);
  });
  scope.activation.breaks.pop();
  graph.join([graph.branch, ...broken.arrivals]);
}
