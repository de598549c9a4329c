/** Whether a write puts other bytes there each time. "The same bytes" needs proof: what cannot be traced varies. */
import { THREAD_IDENTITY } from "../../apis/host";
import { Flows } from "../../flow/flows";
import { guardsOf, is, nodesOf, type Flow, type Node } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { Stores } from "../../flow/stores";
import { dependsOn, isStatic, isThreadLocal, pathOf, paths, pathsIn, type Root, type Value } from "../../flow/values";
import { flatMapped } from "../../lists";
import type { Program } from "../../program/program";
import type { Scene } from "../scene";
import type { Write } from "./medium";

export interface Data {
  readonly varies: boolean;
  /** Where it does not vary: equal for two writes of the same bytes. */
  readonly bytes: string;
}

/** Calls outside the workspace that give another result each time. */
const SOURCE_OF_CHANGE = /rand|time|clock|read|scanf|recv|next|getenv/i;

/** The steps that put something in a variable, with what they put there. A call counts only before `until`. */
function fillers(flow: Flow, root: Root, until: Node): (readonly [Node, Value])[] {
  const has = (value: Value): boolean => paths(value).some((path) => path.root.key === root.key);
  return flatMapped(flow.nodes, (node): (readonly [Node, Value])[] => {
    if (is(node, "assign")) return has(node.effect.target) ? [[node, node.effect.value]] : [];
    if (is(node, "write") || is(node, "copy")) return has(node.effect.target) ? [[node, node.effect.data]] : [];
    if (!is(node, "call") || root.variable?.type.constant) return [];
    const given = operandsOf(node.effect);
    return given.some(has) && node.id < until.id ? given.map((value) => [node, value] as const) : [];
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
  return node.inside.once || isUnderFlag(flow, node, isStatic);
}

/** Whether a flag in the object skips a node after that object's first call. */
export function runsOncePerObject(flow: Flow, node: Node): boolean {
  return isUnderFlag(flow, node, ({ kind }) => kind === "this" || kind === "param");
}

function isUnderFlag(flow: Flow, node: Node, keeps: (root: Root) => boolean): boolean {
  const raised = [...nodesOf(flow, "assign"), ...nodesOf(flow, "create"), ...nodesOf(flow, "allocate")];
  return guardsOf(node).some(({ test: { subject, relation, value } }) => {
    const tested = subject.kind === "path" && subject.root.kind === "result" ? (subject.root.args ?? []) : [subject];
    const flags =
      value === 0
        ? tested.flatMap(paths).filter(({ root, steps }) => keeps(root) && (isStatic(root) || steps.length > 0))
        : [];
    // `if (!done) { …; done = true; }`, or `if (first) { …; first = false; }` with nothing that sets it again.
    return flags.some((flag) => {
      const sets = raised.filter(({ effect }) => effect.target.key === flag.key);
      const clears = sets.filter(({ effect }) => effect.kind === "assign" && effect.value.key === "0");
      const startsRaised = !isStatic(flag.root) || flag.root.kind === "static";
      return relation === "=="
        ? sets.length > clears.length
        : relation === "!=" && startsRaised && sets.length > 0 && sets.length === clears.length;
    });
  });
}
