/** A handle for each thread where it is made on first use; else a lock. */
import type { Variable } from "../../analysis/facts/code";
import type { FunctionFact } from "../../analysis/facts/outline";
import { contains } from "../../analysis/facts/span";
import { Flows } from "../../analysis/flow/flows";
import { guardsOf, is, nodesOf, type Flow, type Node } from "../../analysis/flow/graph";
import { operandsOf } from "../../analysis/flow/operands";
import { paths, type Path, type Value } from "../../analysis/flow/values";
import { Handles, usersOf, type Program, type Setting, type Staging } from "../../analysis/queries";
import { attempt, demand } from "../fixing/demand";
import type { Fix } from "../rule";
import { isC } from "../staging/fixes/definitions";
import { groupOf, type Group } from "../staging/fixes/group";
import { lockFixes } from "../staging/fixes/lock";
import type { Staged } from "../staging/hazards";

export function fixesFor(program: Program, staged: Staged<Staging<Setting>>): Fix[] {
  const group = groupOf(program.shared(Handles), staged);
  const own = attempt(() => threadLocalFix(program, group));
  return [...(own ? [own] : []), ...lockFixes(program, group)];
}

function threadLocalFix(program: Program, { resources: [resource, other], stagings }: Group<Staging<Setting>>): Fix {
  const { place } = resource;
  const variable = place?.root.variable;
  demand(variable && !other && place.steps.length === 0 && !variable.type.array, "the handle is a variable of its own");
  const keyword = /^static\s+(?![^=]*,)/.exec(program.spelling(variable.at))?.[0];
  demand(keyword && !variable.at.macro && !place.root.fact?.owner, "no other file declares it");
  const flows = usersOf(program, { ...resource, place }).map(program.shared(Flows).of);
  const writers = new Set<FunctionFact>(
    stagings.filter(({ uses }) => uses.length > 0).map(({ node }) => node.frame.fn),
  );
  demand(
    flows.length > 0 && flows.every((flow) => startsAfresh(flow, place, variable, writers)),
    "each thread can make its own",
  );
  const { file, start } = variable.at;
  const text = isC(program, file) ? "_Thread_local " : "thread_local ";
  return {
    kind: "thread-local",
    title: `Give each thread its own \`${variable.name}\` (each thread creates one)`,
    edits: [{ file, start: start + keyword.length, end: start + keyword.length, text }],
  };
}

/**
 * Whether a function works as well with a handle that no other thread has seen: it makes one if there is none before
 * anything uses it, counts on no setting from elsewhere, and neither destroys it nor hands it to unseen code.
 */
function startsAfresh(flow: Flow, place: Path, variable: Variable, writers: ReadonlySet<FunctionFact>): boolean {
  const isIt = (value: Value): boolean => paths(value).some(({ key }) => key === place.key);
  const isFirstUse = (node: Node): boolean =>
    contains(variable.at, node.at) ||
    guardsOf(node).some(({ test }) => test.relation === "==" && test.value === 0 && isIt(test.subject));
  const makers = [...nodesOf(flow, "create"), ...nodesOf(flow, "assign")].filter(({ effect }) => isIt(effect.target));
  const [maker] = makers;
  const users = flow.nodes.filter(
    (node) => !is(node, "assume") && !isFirstUse(node) && operandsOf(node.effect).some(isIt),
  );
  const conditions = maker ? guardsOf(maker).filter(({ test }) => !isIt(test.subject)) : [];
  return (
    makers.every(isFirstUse) &&
    users.every(
      (node) =>
        maker !== undefined &&
        node.id > maker.id &&
        node.inside.thread === maker.inside.thread &&
        conditions.every((guard) => guardsOf(node).includes(guard)) &&
        (is(node, "use") ||
          (is(node, "configure") && writers.has(node.frame.fn)) ||
          (is(node, "assign") && node.effect.bound)),
    )
  );
}
