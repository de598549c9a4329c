/** Reasons to doubt that a path really gets past a wait which other paths take. */
import { DIAGNOSTIC_BUILD } from "../apis/host";
import { mayBe } from "../flow/alias";
import { allows, choicesOf, inOneLoop, testOf } from "../flow/branches";
import { chainOf, isInside, nodesOf, type Flow, type Frame, type Guard, type Node } from "../flow/graph";
import { describe, indexesOf, isConfiguration, isNumber } from "../flow/values";
import { code, doubtful, type Link } from "./answer";

export interface Skipping {
  readonly flow: Flow;
  readonly work: Node;
  /** The conditions that the work alone stands under. */
  readonly own: readonly Guard[];
  readonly waits: readonly Node[];
  /** Those that the waits alone stand under. */
  readonly avoided: readonly Guard[];
}

const DOUBTS: readonly (readonly [(guard: Guard, path: Skipping) => boolean, (name: string) => string])[] = [
  [isOfAnotherBuild, () => "it needs a build that has the work and not this wait"],
  [isSettingOfPart, (name) => `it needs ${name} to skip a wait`],
  [tracksWork, (name) => `it needs ${name} to skip a wait, and that is set beside the work`],
  [isKernelsFlag, (name) => `the kernel is given ${name}, which also decides the wait`],
];

export function doubtOnSkipping(path: Skipping): Link | undefined {
  for (const [applies, reason] of DOUBTS) {
    const guard = path.avoided.find((each) => applies(each, path));
    if (guard) return doubtful(reason(code(describe(guard.test.subject))), guard.at);
  }
  const [target] = path.waits.flatMap((wait) => rivalledBodies(path, wait));
  return (
    target && doubtful(`it needs this call to go to a ${code(target.fn.name)} that does not wait`, target.caller?.at)
  );
}

/** One function that tests two macros most often means the same builds by both. */
function isOfAnotherBuild(guard: Guard, { flow, own }: Skipping): boolean {
  const isUsual = ({ test: { subject } }: Guard): boolean =>
    isConfiguration(subject) && !DIAGNOSTIC_BUILD.test(subject.condition);
  const builds = own.filter((each) => isUsual(each) && testOf(flow, each)?.frame === testOf(flow, guard)?.frame);
  return isUsual(guard) && builds.length > 0 && builds.every(({ test }) => test.subject.key !== guard.test.subject.key);
}

/** A flag in an object that another object holds. Whoever made it has set that, out of sight. */
function isSettingOfPart({ test: { subject } }: Guard): boolean {
  return (
    subject.kind === "path" &&
    subject.root.kind === "this" &&
    subject.steps.filter(({ kind }) => kind === "field").length > 1
  );
}

/** A mark or a count that the work's loop sets, in a way that the search does not follow. */
function tracksWork({ test }: Guard, { flow, work }: Skipping): boolean {
  const { subject } = test;
  if (subject.kind !== "path" || allows(test, 0) || !allows(test, 1)) return false;
  return nodesOf(flow, "assign").some((node) => {
    const { target, value } = node.effect;
    const isFollowed = value.kind === "constant" && (isNumber(value, 0) || indexesOf(target).length === 0);
    return !isFollowed && inOneLoop(node, work) && mayBe(target, subject);
  });
}

function isKernelsFlag({ test: { subject } }: Guard, { work: { effect } }: Skipping): boolean {
  return (
    effect.kind === "launch" && effect.args.some(({ key, type }) => key === subject.key && type?.type.name === "bool")
  );
}

/** The bodies that always wait, where their call may also run an override, a specialisation or an overload. */
function rivalledBodies({ flow, work }: Skipping, wait: Node): Frame[] {
  const tests = choicesOf(flow, wait).flatMap((guard) => testOf(flow, guard) ?? []);
  const isRival = ({ fn, caller }: Frame, other: Frame): boolean =>
    other.fn !== fn &&
    other.fn.name === fn.name &&
    other.caller?.frame === caller?.frame &&
    other.caller?.at === caller?.at;
  return chainOf(wait)
    .map(({ frame }) => frame)
    .filter((frame) => ![work, ...tests].some((node) => isInside(node.frame, frame)))
    .filter((frame) => flow.frames.some((other) => isRival(frame, other)));
}
