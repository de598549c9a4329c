/** Flows that follow one variable: into the calls that find or take it, and into those that run under it. */
import type { Expr, Name } from "../../facts/code";
import type { FunctionFact } from "../../facts/outline";
import type { Span } from "../../facts/span";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Flow, type Node, type Site } from "../../flow/graph";
import type { Invocation } from "../../flow/inlining";
import type { Lowering } from "../../flow/lowering";
import { isStatic, paths, type Path, type Root, type Target, type Value } from "../../flow/values";
import { MAX_CALLS_OF_LOCK_WRAPPER, MAX_GUARDED_DEPTH, MAX_GUARDED_NODES } from "../../limits";
import { isDeviceOnly } from "../../program/calls";
import type { Program } from "../../program/program";
import { declarationOf, isRootOf, type Reached, type Static } from "./statics";

/** An expression that names static storage, or the variable that is followed. */
export interface Naming {
  readonly node: Node;
  readonly expr: Expr;
  readonly place: Path;
}

export interface Trace {
  readonly flow: Flow;
  readonly namings: ReadonlyMap<Node, Naming>;
  /** Expressions of which only a member or an element is used. */
  readonly selected: ReadonlySet<Expr>;
  /** The calls that run code under a once flag. */
  readonly onces: readonly { readonly node: Node; readonly flag: Value }[];
}

export interface Interest {
  readonly item?: Static;
  /** Functions that lead to it. */
  readonly through?: ReadonlySet<FunctionFact>;
  /** Calls that are followed whatever they do, so many levels deep. */
  readonly below?: { readonly calls: (call: Span) => boolean; readonly levels: number };
}

export function traceOf(program: Program, fn: FunctionFact, { item, through, below }: Interest): Trace {
  const flows = program.shared(Flows);
  const namings = new Map<Node, Naming>();
  const onces: { node: Node; flag: Value }[] = [];
  const entered = new Set<FunctionFact>();
  const selected = new Set<Expr>();
  const isItem = ({ root }: Path): boolean => item !== undefined && isRootOf(item, root);

  const leadsToLock = ({ fn: callee }: Target, invocation: Invocation): boolean => {
    const { name, reference, pointers } = callee.returns;
    const given = invocation.args.map(({ value }) => value).concat(invocation.self ?? []);
    return (
      (through?.has(callee) ?? false) ||
      given.flatMap(paths).some(isItem) ||
      given.some(({ kind }) => kind === "closure") ||
      program.apis.isGuard(name) ||
      ((reference || pointers > 0 || /^(auto|shared_ptr)$/.test(name)) && flows.summaries.of(callee).finds) ||
      wrapsLock(program, callee)
    );
  };
  const isBelow = (lowering: Lowering, { fn: callee }: Target, { at, name }: Invocation): boolean => {
    const top = below && name !== "thread" && chainOf(lowering.site(at)).find((site) => below.calls(site.at));
    const depth = top ? lowering.frame.depth - top.frame.depth : Infinity;
    // A second call shows nothing new, unless it is on another object.
    return (
      depth < (below?.levels ?? 0) &&
      (entered.size < entered.add(callee).size || depth === 0 || callee.owner !== undefined)
    );
  };
  const flow = flows.observed(fn, {
    decide(lowering, target, invocation) {
      if (isDeviceOnly(target.fn) && !isDeviceOnly(fn)) return "leave";
      if (lowering.graph.nodes.length > MAX_GUARDED_NODES * MAX_GUARDED_DEPTH && lowering.frame.depth > 0)
        return "leave";
      const follows =
        isBelow(lowering, target, invocation) ||
        (lowering.frame.depth <= MAX_GUARDED_DEPTH && leadsToLock(target, invocation));
      return follows ? "follow" : "leave";
    },
    observer: {
      names(lowering, expr, value) {
        for (const place of lowering.graph.alive ? paths(value) : []) {
          if (!isStatic(place.root) && !isItem(place)) continue;
          const node = lowering.graph.force({ kind: "pass" }, lowering.site(expr.at));
          namings.set(node, { node, expr, place });
          if ("object" in expr) selected.add(expr.object);
        }
      },
      runsOnce(lowering, flag, at) {
        if (lowering.graph.alive) onces.push({ node: lowering.graph.force({ kind: "pass" }, lowering.site(at)), flag });
      },
    },
  });
  return { flow, namings, selected, onces };
}

/** It does little else than take or release one. */
function wrapsLock({ reach, sources }: Program, fn: FunctionFact): boolean {
  return reach.handlesLock(fn) && sources.words(fn).called.size <= MAX_CALLS_OF_LOCK_WRAPPER;
}

/** The same with the calls among some steps followed, one level at a time, so that a limit cuts off the deepest. */
export function deepened(program: Program, trace: Trace, interest: Interest, steps: Iterable<Node>): Trace {
  const calls = new Set([...steps].flatMap((step) => (is(step, "call") && step.effect.callee ? [step.at] : [])));
  for (let levels = 1; levels <= MAX_GUARDED_DEPTH && calls.size > 0; levels++) {
    const { frames } = trace.flow;
    trace = traceOf(program, trace.flow.fn, { ...interest, below: { calls: (at) => calls.has(at), levels } });
    const stores = nodesOf(trace.flow, "assign").some(
      ({ effect, frame }) => frame.depth > 0 && isStatic(effect.target.root),
    );
    if ((stores && trace.flow.nodes.length > MAX_GUARDED_NODES) || trace.flow.frames.length === frames.length) break;
  }
  return trace;
}

/** Where a variable's own name was last written before a step that uses it, perhaps through an alias. */
export function namingOf({ flow, namings }: Trace, root: Root, step: Node): Naming | undefined {
  for (let id = step.id; id >= 0; id--) {
    const naming = namings.get(flow.nodes[id] ?? step);
    if (naming?.place.root.key === root.key && "name" in naming.expr && naming.expr.name === root.name) return naming;
  }
  return undefined;
}

/** The names of the calls among some sites. */
export function calledAt(sites: readonly Site[]): Name[] {
  return sites.flatMap(({ call }) => (call?.callee.kind === "name" ? [call.callee] : []));
}

/** The variable behind a root, with the names that lead to it from the first `skipped` calls on. */
export function reached(trace: Trace, root: Root, step: Node, skipped = 0): Reached | undefined {
  const item = declarationOf(root);
  const { node = step, expr } = namingOf(trace, root, step) ?? {};
  return (
    item && { ...item, via: [...calledAt(chainOf(node).slice(skipped)), ...(expr?.kind === "name" ? [expr] : [])] }
  );
}
