import type { FunctionFact } from "../../analysis/facts/outline";
import type { Range } from "../../analysis/facts/span";
import type { Program } from "../../analysis/program/program";
import { spelling } from "../fixing/style";
import type { Finding, Related, Rule } from "../rule";
import { type Candidate, candidatesIn } from "./candidates";

import { oneDefinition } from "./fix";
import { copyingsOf, findForeignCall, findHazard, guardedBy, type Hazard, isGuardType } from "./hazard";
import { isDeclaredByName, isFunction, type Static, Statics, typedName } from "./statics";

const ID = "duplicated-static";
/** How many calls above a copy the start of a thread is looked for. */
const FARTHEST_SPAWN = 3;

export const duplicatedStatic: Rule = {
  id: ID,
  summary: "A lock or once flag exists once for each copy of its code, while the state that it guards is shared.",
  prepare(program) {
    const { sources, memory } = program;
    const check = memory.remember((file: string) => findingsIn(program, file));
    return () => {
      const files = new Set(["static", "namespace", "template"].flatMap((word) => sources.filesMentioning(word)));
      return [...files].map((file) => ({ file, run: () => check(file) }));
    };
  },
};

function findingsIn(program: Program, file: string): Finding[] {
  const candidates = candidatesIn(program, file);
  return candidates.flatMap((candidate) => {
    const hazard = candidate.mayGuard ? findHazard(program, candidate.instances) : undefined;
    if (hazard) return [report(program, hazard)];
    return [...doubt(program, candidate), ...remark(program, candidate, candidates)];
  });
}

function report(program: Program, hazard: Hazard): Finding {
  const { instances, reason, region, touch } = hazard;
  const name = nameOf(program, instances[0]);
  const home = touch.state?.home;
  const state =
    home && isFunction(home) && home !== region.fn ? `\`${home.name}::${touch.name}\`` : `\`${touch.name}\``;
  const [call] = touch.through.length > 0 ? touch.via : [];
  const related: Related[] = [
    ...reason.related,
    { at: spelling(region.start.at), message: `\`${name}\` is ${region.kind === "lock" ? "taken" : "tested"} here` },
    ...(call ? [{ at: spelling(call.at), message: `this call of \`${call.name}\` leads to ${state}` }] : []),
    { at: spelling(touch.at), message: `every copy ${touch.access}s ${state} here` },
    ...(touch.state
      ? [{ at: placeOf(program, touch.state), message: `${state} is not duplicated with \`${name}\`` }]
      : []),
  ];
  const outcome =
    region.kind === "lock"
      ? `threads that hold different copies can use ${state} at the same time`
      : `the code that should run once runs again for each copy, over ${state} that is already in use`;
  const threaded = (reason.entries ?? []).filter((fn) => runsOnThreads(program, fn)).length > 1;
  return {
    rule: ID,
    severity: threaded ? "error" : "warning",
    message: `\`${name}\` exists once for each ${reason.each}, but all its copies guard the same ${state}: ${outcome}`,
    at: placeOf(program, instances[0]),
    related,
    advice: adviceFor(name),
    subject: subjectOf(program, instances[0]),
    fixes: () => oneDefinition(program, hazard),
  };
}

function adviceFor(name: string): string {
  return (
    `Give \`${name}\` one definition for the whole program: a non-template \`inline\` accessor in C++; in C a weak ` +
    "definition, or an `extern` that is defined in a file which is compiled once."
  );
}

function doubt(program: Program, { instances }: Candidate): Finding[] {
  const found = findForeignCall(program, instances);
  if (!found) return [];
  const name = nameOf(program, instances[0]);
  const { reason, call } = found;
  const message = `\`${name}\` exists once for each ${reason.each}, so it does not protect any state that \`${call.name}\` keeps`;
  const related = [
    ...reason.related,
    { at: spelling(call.at), message: "the source of this function is not in the workspace" },
  ];
  return [note(program, instances[0], { message, related, advice: adviceFor(name) })];
}

function note(program: Program, item: Static, words: Pick<Finding, "message" | "related" | "advice">): Finding {
  return {
    ...words,
    rule: ID,
    severity: "note",
    at: placeOf(program, item),
    subject: subjectOf(program, item),
    fixes: () => [],
  };
}

/** Any other mutable local static of a function that the preprocessor repeats. */
function remark(program: Program, { instances }: Candidate, neighbours: readonly Candidate[]): Finding[] {
  const [item] = instances;
  const { type } = item.variable;
  if (!isFunction(item.home) || type.constant || isGuardType(program, item)) return [];
  for (const copying of copyingsOf(program, instances)) {
    const reason = copying.byMacros ? copying.reason() : undefined;
    if (!reason) continue;
    // A guard, or data under a guard, that came this far multiplies together with its counterpart.
    const regions = neighbours.flatMap((other) =>
      other.mayGuard ? [...guardedBy(program, [other.instances[0]])] : [],
    );
    const paired = regions.some(([{ guard }, { touches }]) =>
      [guard, ...touches.map(({ state }) => state)].some((other) => other?.variable === item.variable),
    );
    if (paired || program.shared(Statics).isAlias(item)) return [];
    const name = nameOf(program, item);
    const message = `\`${name}\` exists once for each ${reason.each}, so the variants do not share its value`;
    const advice = `If \`${name}\` is meant to exist once, define it outside the repeated code.`;
    return [note(program, item, { message, related: reason.related, advice })];
  }
  return [];
}

function runsOnThreads(program: Program, fn: FunctionFact): boolean {
  let level: readonly FunctionFact[] = [fn];
  for (let distance = 0; distance < FARTHEST_SPAWN && !level.some(program.reach.spawns); distance++) {
    level = level.flatMap(program.calls.callers).slice(0, 20);
  }
  return level.some(program.reach.spawns);
}

/** The name where it is typed. A name that is a macro's argument is typed elsewhere, so the declaration stands in. */
function placeOf(program: Program, item: Static): Range {
  const { at, nameAt } = item.variable;
  return spelling(at.macro && !nameAt.macro && !isDeclaredByName(program, item) ? at : nameAt);
}

function nameOf(program: Program, { variable }: Static): string {
  const typed = variable.nameAt.macro && program.spelling(typedName(program, variable.nameAt));
  return typed?.includes("##") ? typed.replace(/\s/g, "") : variable.name;
}

function subjectOf(program: Program, item: Static): string {
  const { home, variable } = item;
  const owner = variable.at.macro?.name ?? [...home.scope, ...(isFunction(home) ? [home.name] : [])].join("::");
  return `${owner} ${variable.at.macro ? program.spelling(placeOf(program, item)).replace(/\s/g, "") : variable.name}`.trim();
}
