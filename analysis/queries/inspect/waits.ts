/** Whether a wait holds anything back, and whether a record is waited for. */
import { mayBe, same } from "../../flow/alias";
import { is, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { reaches } from "../../flow/search";
import { describe } from "../../flow/values";
import { workIn } from "../accesses";
import { code } from "../answer";
import { Lives, recordsIn, waitsIn } from "../events/lives";
import { compiledOut, replaced } from "../events/lost";
import { Waits } from "../events/waits";
import type { Scene } from "../scene";
import { lineOf, safe, unknown, type Answer } from "./sightings";
import { endsOf } from "./work";

export function answerOnWait(scene: Scene, node: NodeOf<"wait">): Answer {
  const { program, flow } = scene;
  const wait = waitsIn(program, flow).find((each) => each.node === node);
  if (wait) {
    const name = code(describe(wait.handle));
    const life = program.shared(Lives).of(wait);
    const read = program.shared(Waits).uncoveredRead(wait);
    const [elsewhere] = life.records;
    if (read)
      return unknown(`it does not cover the write of ${code(describe(read.data))} ${lineOf(scene, read.producer)}`);
    if (compiledOut(program, wait, life) ?? replaced(program, wait)) return unknown(`a record of ${name} can be lost`);
    if (!elsewhere)
      return unknown(`no record of ${name} was found${life.closed ? "" : "; code that is out of sight may make one"}`);
    if (recordsIn(wait).length === 0)
      return unknown(
        `${name} is recorded ${program.where(elsewhere.node.at, node.at)}, and nothing here shows that this comes first`,
      );
    if (isReachedUnrecorded(scene, node))
      return unknown(`a path reaches it with no record of ${name} in this function`);
    if (flow.fn.template && recordsIn(wait).some(({ frame }) => frame.depth > 0))
      return unknown(`the template's arguments choose the code that records ${name}: inspect a call of it`);
    const last = recordsIn(wait).findLast(({ id }) => id < node.id);
    const late = workIn(scene).find(
      ({ id, effect }) => last && id > last.id && id < node.id && mayBe(effect.stream, last.effect.stream),
    );
    if (late)
      return unknown(
        `the ${late.effect.kind} ${lineOf(scene, late)} follows the record of ${name}, and is not waited for`,
      );
  }
  if (node.effect.poll) return unknown("it only asks whether the work is done");
  const works = workIn(scene);
  const before = works.filter(({ id }) => id < node.id).reverse();
  const covered = [...before, ...works.slice(before.length)].find((work) => endsOf(scene, work).includes(node));
  if (!covered) return unknown(`no work that ${code(flow.fn.name)} leaves running was found for it to wait for`);
  const what = `it waits for the ${covered.effect.kind} ${lineOf(scene, covered)}`;
  return safe(wait ? `every path records ${code(describe(wait.handle))} first, and ${what}` : what);
}

export function answerOnRecord(scene: Scene, record: NodeOf<"record">): Answer {
  const { event } = record.effect;
  const ends = endsOf(scene, record);
  const wait = nodesOf(scene.flow, "wait").find(
    (node) => node.effect.target && mayBe(node.effect.target, event) && ends.includes(node),
  );
  if (!wait) return unknown(`no wait for ${code(describe(event))} follows it in ${code(scene.flow.fn.name)}`);
  const answer = answerOnWait(scene, wait);
  return { ...answer, reason: `the wait ${lineOf(scene, wait)} takes it up: ${answer.reason}` };
}

function isReachedUnrecorded({ flow, program }: Scene, wait: NodeOf<"wait">): boolean {
  const { target } = wait.effect;
  const records = (node: Node): boolean => is(node, "record") && !!target && same(node.effect.event, target) === "yes";
  return reaches(flow, program.memory, [wait], records);
}
