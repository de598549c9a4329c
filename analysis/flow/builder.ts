import { flatMapped } from "../lists";
import type { Assume, Effect } from "./effects";
import { isInside, type Frame, type Guard, type Node, type Site, type Surroundings } from "./graph";
import { either, isNumber, options, type Path, type Value } from "./values";

interface Binding {
  readonly path: Path;
  readonly value: Value;
}

/** One way to the current point: the nodes that lead here, and what variables hold. No tails means no way. */
export interface Branch {
  readonly tails: readonly Node[];
  readonly holds: ReadonlyMap<string, Binding>;
  readonly guard?: Guard;
}

/** A variable, or a field of a local object, was read, and held the value with this key. */
export interface Load {
  readonly path: Path;
  readonly key: string;
}

const FEW_TAILS = 8;
const DEAD: Branch = { tails: [], holds: new Map(), guard: undefined };

/** Appends nodes to a graph while code is walked in order, and tracks what variables hold along the way. */
export class Builder {
  readonly nodes: Node[] = [];
  readonly loads: Load[] = [];
  branch: Branch = DEAD;
  spawns = 0;
  inside: Surroundings = { loops: [], thread: undefined, once: false };
  /** What variables held when they were declared; the same on every branch, so it is never copied. */
  private readonly initial = new Map<string, Value>();

  get alive(): boolean {
    return this.branch.tails.length > 0;
  }

  /** Appends a node, even where no path leads to it. */
  force(effect: Effect, { frame, at, stmt, call }: Site): Node {
    const { tails, holds, guard } = this.branch;
    const node: Node = { id: this.nodes.length, effect, next: [], frame, at, stmt, call, guard, inside: this.inside };
    this.nodes.push(node);
    if (effect.kind === "spawn") this.spawns++;
    for (const tail of tails) tail.next.push(node);
    this.branch = { tails: [node], holds, guard };
    return node;
  }

  emit(effect: Effect, site: Site): void {
    if (this.alive) this.force(effect, site);
  }

  /** Takes the effect out of a node that has been emitted. */
  retract(node: Node): void {
    (node as { effect: Effect }).effect = { kind: "pass" };
  }

  /** Lowers code in place of a node that has been emitted, from the state that `branch` had just before it. */
  replace(node: Node, { holds, guard }: Branch, lower: () => void): void {
    const { nodes, branch, inside } = this;
    const later = nodes.splice(node.id + 1);
    const successors = node.next.splice(0);
    this.retract(node);
    this.inside = node.inside;
    const { tails } = this.on({ tails: [node], holds, guard }, lower);
    for (const tail of tails) tail.next.push(...successors);
    for (const other of later) (other as { id: number }).id = nodes.push(other) - 1;
    this.branch = { ...branch, tails: flatMapped(branch.tails, (tail) => (tail === node ? tails : [tail])) };
    this.inside = inside;
  }

  assume(test: Assume, site: Site): void {
    if (!this.alive) return;
    this.force(test, site);
    const { tails, holds, guard: outer } = this.branch;
    this.branch = { tails, holds, guard: { test, at: site.at, outer, depth: (outer?.depth ?? 0) + 1 } };
  }

  /** Ends the current branch and returns it. */
  leave(): Branch {
    const { branch } = this;
    this.branch = DEAD;
    return branch;
  }

  /** Lowers code on a branch of its own, and returns where that ends. */
  on(branch: Branch, lower: () => void): Branch {
    this.branch = branch;
    lower();
    return this.leave();
  }

  /** Continues from all of these branches. */
  join(branches: readonly Branch[]): void {
    let joined = DEAD;
    for (const branch of branches)
      if (branch.tails.length > 0) joined = joined === DEAD ? branch : this.merge(joined, branch);
    this.branch = joined;
  }

  /** Leads the current branch back to an earlier node, and ends it. */
  loopTo(head: Node): void {
    for (const tail of this.leave().tails) tail.next.push(head);
  }

  load(path: Path): Value {
    const { holds } = this.branch;
    const value = (holds.size > 0 ? holds.get(path.key)?.value : undefined) ?? this.initial.get(path.key) ?? path;
    if (path.root.kind === "local" || (path.root.kind === "param" && path.steps.length === 0))
      this.loads.push({ path, key: value.key });
    return value;
  }

  /** Whether all variables but those of a callee hold what they did on an earlier branch. */
  holdsAgain(earlier: Branch["holds"], callee: Frame): boolean {
    const { holds } = this.branch;
    if (holds === earlier) return true;
    for (const [key, binding] of holds)
      if (earlier.get(key)?.value.key !== binding.value.key && !isInside(binding.path.root.frame, callee)) return false;
    return [...earlier.keys()].every((key) => holds.has(key));
  }

  /** Drops what is known of a frame's variables, in whichever of its scopes it returned. */
  forgetFrame(frame: Frame): void {
    const ended: Path[] = [];
    this.branch.holds.forEach(({ path }) => {
      if (path.root.frame === frame && path.root.variable && path.root.kind !== "static" && path.steps.length === 0)
        ended.push(path);
    });
    this.forget(ended);
  }

  declare(path: Path, value: Value): void {
    this.initial.set(path.key, value);
    if (this.branch.holds.has(path.key)) this.forget([path]);
  }

  bind(path: Path, value: Value): void {
    if (this.load(path).key === value.key) return;
    this.hold(copyOf(this.branch.holds).set(path.key, { path, value }));
  }

  /** Drops what is known of variables that went out of scope. */
  forget(variables: readonly Path[]): void {
    if (this.branch.holds.size === 0 || !variables.some(({ key }) => this.branch.holds.has(key))) return;
    const holds = copyOf(this.branch.holds);
    for (const { key } of variables) holds.delete(key);
    this.hold(holds);
  }

  private hold(holds: Branch["holds"]): void {
    this.branch = { tails: this.branch.tails, holds, guard: this.branch.guard };
  }

  private merge(a: Branch, b: Branch): Branch {
    let holds = a.holds;
    if (a.holds !== b.holds) {
      const merged = copyOf(a.holds);
      const differ = (path: Path): void => {
        const { key } = path;
        const held = flatMapped([a, b], (side) => options(side.holds.get(key)?.value ?? this.initial.get(key) ?? path));
        // Nothing is done through a null pointer, so the other value is the one that matters.
        const real = held.filter((value) => !isNumber(value, 0));
        merged.set(key, { path, value: either(real.length > 0 ? real : held) });
      };
      a.holds.forEach(({ path }, key) => {
        if (!b.holds.has(key)) differ(path);
      });
      b.holds.forEach((binding, key) => {
        if (a.holds.get(key) !== binding) differ(binding.path);
      });
      holds = merged;
    }
    const tails = a.tails.concat(b.tails);
    const apart = b.tails.length < FEW_TAILS && !b.tails.some((tail) => a.tails.includes(tail));
    return { tails: apart ? tails : [...new Set(tails)], holds, guard: commonGuard(a.guard, b.guard) };
  }
}

/** Faster than the constructor, which goes through an iterator. */
function copyOf(holds: Branch["holds"]): Map<string, Binding> {
  const copy = new Map<string, Binding>();
  holds.forEach((binding, key) => copy.set(key, binding));
  return copy;
}

function commonGuard(a: Guard | undefined, b: Guard | undefined): Guard | undefined {
  while (a && b && a !== b) {
    if (a.depth >= b.depth) a = a.outer;
    else b = b.outer;
  }
  return a && b;
}
