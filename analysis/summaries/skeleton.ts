/**
 * A flow cut down to its effects, the conditions that control them, and the assignments that either depends on. Most
 * nodes are assignments and tests that decide nothing, and a search passes them by.
 */
import { WAITS_FOR_OPERAND } from "../apis/host";
import { within } from "../flow/alias";
import type { Assign, Effect } from "../flow/effects";
import { nodesOf, type Flow, type Node } from "../flow/graph";
import { operandsOf } from "../flow/operands";
import { inputsOf, isStatic, mentions, paths, pathsIn, type Path, type Value } from "../flow/values";
import { flatMapped, NONE } from "../lists";

export interface Skeleton {
  /** In the order of the flow. The first is its entry. */
  readonly nodes: readonly Node[];
  /** For any node of the flow, by its id: the positions in `nodes` that can come next. */
  readonly next: readonly (readonly number[])[];
}

const BOOKKEEPING: ReadonlySet<Effect["kind"]> = new Set(["assume", "assign", "call", "turn", "pass"]);
const skeletons = new WeakMap<Flow["nodes"], Skeleton>();

export function skeletonOf(flow: Flow): Skeleton {
  let skeleton = skeletons.get(flow.nodes);
  if (!skeleton) skeletons.set(flow.nodes, (skeleton = new Cutting(flow).finish()));
  return skeleton;
}

/** Whether a node starts the second arm of a condition. The node before it starts the first. */
export function isSecondArm({ nodes }: Flow, node: Node): boolean {
  const first = nodes[node.id - 1];
  const { effect, at } = node;
  return effect.kind === "assume" && first?.effect.kind === "assume" && first.at === at && !first.next.includes(node);
}

class Cutting {
  private readonly kept: boolean[];
  /** For each node, the ids of the kept nodes that can come next, in order. */
  private readonly ahead: (readonly number[])[];
  /** What the kept nodes name, by key and by root. */
  private readonly named = new Set<string>();
  private readonly byRoot = new Map<string, Path[]>();
  private readonly tested = new Set<string>();
  private readonly polls: readonly Value[];
  private grew = false;

  constructor(private readonly flow: Flow) {
    this.kept = flow.nodes.map(() => false);
    this.ahead = flow.nodes.map(() => NONE);
    this.polls = flatMapped(nodesOf(flow, "wait"), ({ effect }) => (effect.poll ? [effect.poll] : NONE));
    for (const node of flow.nodes) {
      const { id, effect, stmt } = node;
      if (id === 0 || node === flow.exit || stmt?.kind === "label" || !BOOKKEEPING.has(effect.kind)) this.keep(node);
    }
  }

  /** One pass from the end settles all but what a loop carries back to its start. */
  finish(): Skeleton {
    const backwards = this.flow.nodes.toReversed();
    do {
      this.grew = false;
      for (const node of backwards) this.judge(node);
    } while (this.grew as boolean);
    const nodes = this.flow.nodes.filter(({ id }) => this.kept[id]);
    const positions = new Map(nodes.map(({ id }, position) => [id, position]));
    const converted = new Map<readonly number[], readonly number[]>();
    const next = this.ahead.map((ids) => {
      let list = converted.get(ids);
      if (!list) converted.set(ids, (list = ids.map((id) => positions.get(id) ?? 0)));
      return list;
    });
    return { nodes, next };
  }

  private judge(node: Node): void {
    const ahead = (this.ahead[node.id] = this.after(node));
    if (this.kept[node.id]) return;
    const first = isSecondArm(this.flow, node) ? this.flow.nodes[node.id - 1] : undefined;
    if (first && !isSame(ahead, this.after(first))) for (const arm of [first, node]) this.keep(arm);
    else if (!first && this.matters(node)) this.keep(node);
  }

  private after({ id, next }: Node): readonly number[] {
    let ahead: readonly number[] = NONE;
    for (const other of next) {
      // A loop in which nothing is kept need not be gone round.
      const more = this.kept[other.id] ? [other.id] : other.id > id ? (this.ahead[other.id] ?? NONE) : NONE;
      ahead = ahead.length === 0 || ahead === more ? more : [...new Set([...ahead, ...more])].sort((a, b) => a - b);
    }
    return ahead;
  }

  private matters(node: Node): boolean {
    const { effect } = node;
    switch (effect.kind) {
      case "assume": {
        // What a loop takes for granted is a test with one arm. So is the class that one target of a call needs.
        const next = this.flow.nodes[node.id + 1];
        if (next && isSecondArm(this.flow, next)) return false;
        const isUnder = (id: number): boolean => this.flow.nodes[id]?.guard?.test === effect;
        return this.tested.has(effect.subject.key) || (this.ahead[node.id] ?? NONE).some(isUnder);
      }
      case "assign":
        return this.changesSomething(effect);
      case "call":
        if (effect.cut) return true;
        if (effect.callee)
          return effect.args.some((arg) => isObject(arg) && this.named.has(arg.key) && !holdsMore(arg));
        return WAITS_FOR_OPERAND.test(effect.name) || operandsOf(effect).some(isObject);
      default:
        return false;
    }
  }

  private changesSomething({ target, value, bound }: Assign): boolean {
    // A kernel that is given a local struct is given each of its fields.
    const isChanged = (path: Path): boolean =>
      within(path, target) !== "no" || (path.steps.length === 0 && path.root.kind === "local" && holdsMore(path));
    const handsOn =
      !bound && !isNumber(target) && (value.kind === "computed" ? value.operands : [value]).some(isObject);
    return (
      handsOn ||
      isStatic(target.root) ||
      (this.byRoot.get(target.root.key)?.some(isChanged) ?? false) ||
      this.polls.some((poll) => mentions(value, poll))
    );
  }

  private keep({ id, effect, inside }: Node): void {
    this.kept[id] = this.grew = true;
    for (const loop of inside.loops) this.kept[loop.id] = true;
    if (effect.kind === "assume") {
      this.tested.add(effect.subject.key);
      this.name(inputsOf(effect.subject));
    } else if (effect.kind === "assign") {
      const source = effect.value.via ?? effect.value;
      if (this.tested.has(effect.target.key)) this.tested.add(source.key);
      this.name(this.tested.has(source.key) ? inputsOf(source) : paths(source));
      this.name(inputsOf(effect.target));
    } else if (effect.kind !== "call") this.name(flatMapped(operandsOf(effect), pathsIn));
  }

  private name(inputs: readonly Path[]): void {
    for (const path of inputs) {
      if (this.named.has(path.key)) continue;
      this.named.add(path.key);
      if (!this.byRoot.get(path.root.key)?.push(path)) this.byRoot.set(path.root.key, [path]);
    }
  }
}

function isSame(a: readonly number[], b: readonly number[]): boolean {
  return a === b || (a.length === b.length && a.every((id, position) => id === b[position]));
}

function isNumber({ type }: Value): boolean {
  return type?.meaning?.arithmetic ?? false;
}

function isObject(value: Value): boolean {
  return !isNumber(value) && paths(value).length > 0;
}

/** An object of one of the workspace's classes, as opposed to a handle or a buffer. */
function holdsMore({ type }: Value): boolean {
  return (type?.meaning?.classes.length ?? 0) > 0;
}
