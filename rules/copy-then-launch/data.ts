/** Whether a copy writes other bytes each time. */
import { THREAD_IDENTITY } from "../../analysis/apis/host";
import { flatMapped } from "../../analysis/lists";
import { guardsOf, is, nodesOf, type Flow, type Node, type NodeOf } from "../../analysis/flow/graph";
import { operandsOf } from "../../analysis/flow/operands";
import { isStatic, isThreadLocal, paths, pathsIn, type Root, type Value } from "../../analysis/flow/values";

export interface Data {
  readonly varies: boolean;
  /** Where it does not vary: equal for two copies that write the same bytes. */
  readonly bytes: string;
}

/** Calls outside the workspace that give another result each time. */
const SOURCE_OF_CHANGE = /rand|time|clock|read|scanf|recv|next|getenv/i;

export function dataOf(flow: Flow, copy: NodeOf<"copy">): Data {
  const seen = new Set<string>();
  const fillers = (root: Root): (readonly [Node, Value])[] =>
    flatMapped(flow.nodes, (node): (readonly [Node, Value])[] => {
      const has = (value: Value): boolean => paths(value).some((path) => path.root.key === root.key);
      if (is(node, "assign")) return has(node.effect.target) ? [[node, node.effect.value]] : [];
      if (is(node, "write")) return has(node.effect.target) ? [[node, node.effect.data]] : [];
      if (is(node, "copy")) return has(node.effect.target) ? [[node, node.effect.data]] : [];
      if (!is(node, "call") || root.variable?.type.constant) return [];
      const given = operandsOf(node.effect);
      return given.some(has) && node.id < copy.id ? given.map((value) => [node, value] as const) : [];
    });
  const varies = (value: Value): boolean =>
    (value.kind === "either" && value.options.length > 1 && value.via !== undefined) ||
    pathsIn(value).some(({ root }) => changes(root));
  const changes = (root: Root): boolean => {
    if (seen.has(root.key)) return false;
    seen.add(root.key);
    if (root.kind === "param" || root.kind === "this" || isThreadLocal(root)) return true;
    if (root.kind === "result") return THREAD_IDENTITY.test(root.name) || SOURCE_OF_CHANGE.test(root.name);
    const filled = fillers(root).filter(([node]) => !node.inside.once);
    const whole = filled.filter(([node]) => is(node, "assign") && node.effect.target.steps.length === 0);
    const counts = whole.some(
      ([node, value]) =>
        value.kind !== "constant" &&
        node.inside.loops.some((loop) => copy.inside.loops.includes(loop)) &&
        node.inside.loops.every((loop) => copy.inside.loops.includes(loop)),
    );
    const chosen = whole.some(
      ([node, value]) =>
        value.kind === "constant" &&
        node.id < copy.id &&
        guardsOf(node).some((guard) => !guardsOf(copy).includes(guard) && varies(guard.test.subject)),
    );
    const advances = root.kind !== "local" && whole.some(([, value]) => value.key.includes(root.key));
    return counts || chosen || advances || filled.some(([, value]) => varies(value));
  };
  const { data } = copy.effect;
  const [path] = paths(data);
  const contents =
    path && !isStatic(path.root)
      ? [
          ...(path.root.items ?? []),
          ...fillers(path.root)
            .filter(([node]) => node.id < copy.id)
            .map(([, value]) => value),
        ]
      : [];
  const literal = contents.length > 0 && contents.every(({ kind }) => kind === "constant");
  const place =
    path?.root.variable && !isStatic(path.root) && contents.length > 0 && path.root.variable.type.array
      ? `${path.root.name}@${path.root.variable.at.start}`
      : data.key;
  return { varies: varies(data), bytes: literal ? contents.map(({ key }) => key).join() : place };
}

/** Whether a node runs only the first time: in `call_once`, in a static's initialiser, or under a flag that it sets. */
export function runsOnce(flow: Flow, node: Node): boolean {
  if (node.inside.once) return true;
  const raised = [...nodesOf(flow, "assign"), ...nodesOf(flow, "create"), ...nodesOf(flow, "allocate")];
  return guardsOf(node).some(({ test }) => {
    const tested =
      test.subject.kind === "path" && test.subject.root.kind === "result"
        ? (test.subject.root.args ?? [])
        : [test.subject];
    const flags =
      test.relation === "==" && test.value === 0 ? tested.flatMap(paths).filter(({ root }) => isStatic(root)) : [];
    return flags.some((flag) =>
      raised.some(
        ({ effect }) => effect.target.key === flag.key && (effect.kind !== "assign" || effect.value.key !== "0"),
      ),
    );
  });
}
