/** Whether a write puts other bytes there each time. "The same bytes" needs proof: what cannot be traced varies. */
import { THREAD_IDENTITY } from "../../apis/host";
import { Flows } from "../../flow/flows";
import { chainOf, guardsOf, is, nodesOf, type Flow, type Node } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { numberOf } from "../../flow/operators";
import { assignmentsTo, indexOfFlow } from "../../flow/per-flow";
import { reaches } from "../../flow/search";
import { Stores } from "../../flow/stores";
import {
  dependsOn,
  isNumber,
  isStatic,
  isThreadLocal,
  pathOf,
  paths,
  pathsIn,
  startsWith,
  type Path,
  type Root,
  type Value,
} from "../../flow/values";
import { flatMapped, NONE } from "../../lists";
import type { Program } from "../../program/program";
import type { Scene } from "../scene";
import type { Write } from "./medium";

export interface Data {
  readonly varies: boolean;
  /** Where it does not vary: equal for two writes of the same bytes. */
  readonly bytes: string;
}

/** Calls outside the workspace that give another result each time. */
const SOURCE_OF_CHANGE = /(?<!ope)rand|(?<!run)time|clock|(?<!th|sp)read|scanf|recv|next|getenv/i;

/** The values that a step stores in, or hands to code that may. */
function filledBy(node: Node): readonly Value[] {
  if (is(node, "call")) return operandsOf(node.effect);
  return is(node, "assign") || is(node, "write") || is(node, "copy") ? [node.effect.target] : NONE;
}

const fillersByRoot = indexOfFlow(
  (flow) => flow.nodes,
  (node) => [...new Set(flatMapped(filledBy(node), paths).map(({ root }) => root.key))],
);

/** The steps that put something in a variable, with what they put there. A call counts only before `until`. */
function fillers(flow: Flow, root: Root, until: Node): (readonly [Node, Value])[] {
  return flatMapped(fillersByRoot(flow).get(root.key) ?? NONE, (node): (readonly [Node, Value])[] => {
    if (is(node, "assign")) return [[node, node.effect.value]];
    if (is(node, "write") || is(node, "copy")) return [[node, node.effect.data]];
    return root.variable?.type.constant || node.id >= until.id
      ? []
      : filledBy(node).map((value) => [node, value] as const);
  });
}

export function dataOf({ program, flow }: Scene, { node: write, content }: Write): Data {
  const seen = new Set<string>();
  const varies = (value: Value): boolean =>
    (value.kind === "either" && value.via !== undefined) || pathsIn(value).some(({ root }) => changes(root));
  const changes = (root: Root): boolean => {
    if (seen.has(root.key)) return false;
    seen.add(root.key);
    if (root.kind === "param" || root.kind === "this" || isThreadLocal(root)) return true;
    if (root.kind === "result" && (THREAD_IDENTITY.test(root.name) || SOURCE_OF_CHANGE.test(root.name))) return true;
    const filled = fillers(flow, root, write).filter(([node]) => !node.inside.once);
    const whole = filled.filter(([node]) => is(node, "assign") && node.effect.target.steps.length === 0);
    const counts = whole.some(
      ([{ inside }, value]) =>
        value.kind !== "constant" &&
        inside.loops.length > 0 &&
        inside.loops.every((loop) => write.inside.loops.includes(loop)),
    );
    const chosen = whole.some(
      ([node, value]) =>
        value.kind === "constant" &&
        node.id < write.id &&
        guardsOf(node).some((guard) => !guardsOf(write).includes(guard) && varies(guard.test.subject)),
    );
    const advances = root.kind !== "local" && whole.some(([, value]) => dependsOn(value, pathOf(root)));
    const isIndex = nodesOf(flow, "spawn").some(({ effect }) => effect.index && dependsOn(effect.index, pathOf(root)));
    return (
      counts ||
      chosen ||
      advances ||
      isIndex ||
      filled.some(([, value]) => varies(value)) ||
      isSetElsewhere(program, flow, root)
    );
  };
  const [path] = paths(content);
  const own =
    path && !isStatic(path.root) ? fillers(flow, path.root, write).filter(([node]) => node.id < write.id) : undefined;
  const contents = own ? [...(path?.root.items ?? []), ...own.map(([, value]) => value)] : [];
  const literal = contents.length > 0 && contents.every(({ kind }) => kind === "constant");
  const array = contents.length > 0 && path?.root.variable?.type.array ? path.root.variable : undefined;
  const bytes = literal
    ? contents.map(({ key }) => key).join()
    : array
      ? `${array.name}@${array.at.start}`
      : content.key;
  const untraced = is(write, "copy") && write.effect.source !== undefined && isUntraced(program, content);
  return { varies: untraced || varies(content), bytes };
}

/** Memory that unseen code points to. What it holds is not known, whatever that code was given. */
function isUntraced({ types }: Program, source: Value): boolean {
  const isConstant = ({ type }: Value): boolean =>
    type !== undefined && (type.type.constant || types.resolve(type).arithmetic);
  return paths(source).length === 0
    ? source.kind === "computed" && source.op === "?"
    : paths(source).some((path) => path.root.kind === "result" && !isConstant(path));
}

/** Whether an entry fills a global from its arguments, on any of its calls. */
function isSetElsewhere(program: Program, own: Flow, { kind, name, fact }: Root): boolean {
  if (kind !== "global" || !fact || fact.type.constant) return false;
  const setters = program.shared(Stores).writers({ name, fact, field: false }) ?? [];
  return setters.some((fn) => {
    if (fn === own.fn || !program.entries.entry(fn)) return false;
    const flow = program.shared(Flows).of(fn);
    return nodesOf(flow, "assign").some(
      (node) =>
        node.effect.target.root.fact === fact &&
        pathsIn(node.effect.value).some(({ root }) => root.kind === "param") &&
        !runsOnce(flow, node),
    );
  });
}

/** Whether a node runs only the first time: in `call_once`, in a static's initialiser, or under a flag that it sets. */
export function runsOnce(flow: Flow, node: Node): boolean {
  return node.inside.once || isUnderFlag(flow, node, (flag) => isStatic(flag.root) && !isInObject(flag, node));
}

/** Whether a flag belongs to one of several objects that outlive the call: the caller's, or one picked from a table. */
function isInObject(flag: Path, node: Node): boolean {
  if (flag.root.kind === "this" || flag.root.kind === "param") return flag.steps.length > 0;
  const picked = (self: Path): boolean => self.steps.some(({ kind }) => kind === "index") && startsWith(flag, self);
  return isStatic(flag.root) && chainOf(node).some(({ frame: { self } }) => self && paths(self).some(picked));
}

/** Whether a flag in the object skips a write after that object's first call, and still lets a use be reached. */
export function runsOncePerObject(
  { program, flow }: Scene,
  write: Node,
  uses: readonly Node[],
  rivals: readonly Node[],
): boolean {
  const inObject = (flag: Path): boolean => isInObject(flag, write);
  if (isUnderFlag(flow, write, inObject)) return true;
  const raised = nodesOf(flow, "assign")
    .filter(({ effect: { target, value } }) => inObject(target) && numberOf(value) === 1)
    .filter(({ id, frame }) => id > write.id && chainOf(write).some((site) => site.frame === frame))
    .map(({ effect }) => effect.target.key);
  const skips = (test: Node): boolean => reaches(flow, program.memory, uses, (node) => rivals.includes(node), test);
  // The branch for a flag that is up may join the other again, as when it sets up anew for another size.
  return (raised.length > 0 ? nodesOf(flow, "assume") : []).some((test) => {
    const { subject, relation, value } = test.effect;
    return test.id < write.id && relation === "!=" && value === 0 && raised.includes(subject.key) && skips(test);
  });
}

function isUnderFlag(flow: Flow, node: Node, keeps: (flag: Path) => boolean): boolean {
  return guardsOf(node).some(({ test: { subject, relation, value } }) => {
    const tested = subject.kind === "path" && subject.root.kind === "result" ? (subject.root.args ?? []) : [subject];
    const flags = value === 0 ? tested.flatMap(paths).filter(keeps) : [];
    // `if (!done) { …; done = true; }`, or `if (first) { …; first = false; }` with nothing that sets it again.
    return flags.some((flag) => {
      const made = [...nodesOf(flow, "create"), ...nodesOf(flow, "allocate")];
      const sets = [...assignmentsTo(flow, flag), ...made.filter(({ effect }) => effect.target.key === flag.key)];
      const clears = sets.filter(({ effect }) => effect.kind === "assign" && isNumber(effect.value, 0));
      const startsRaised = isInObject(flag, node) || flag.root.kind === "static";
      return relation === "=="
        ? sets.length > clears.length
        : relation === "!=" && startsRaised && sets.length > 0 && sets.length === clears.length;
    });
  });
}
