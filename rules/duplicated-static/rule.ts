import {
  automaticLocksIn,
  candidatesIn,
  code,
  doubtful,
  filesWithGuards,
  overlapOfCopies,
  sharedUnder,
  spelling,
  strayCopies,
  written,
  type Copies,
  type ForeignCall,
  type Program,
  type Sharing,
} from "../../analysis/queries";
import type { Finding, Race, Rule } from "../rule";
import { findingOf, type Draft } from "../severity";
import { oneDefinition } from "./fixes";

const ID = "duplicated-static";

export const duplicatedStatic: Rule = {
  id: ID,
  summary: "A lock or once flag exists once for each copy of its code, while the state that it guards is shared.",
  prepare(program) {
    const check = program.memory.remember((file: string) => findingsIn(program, file));
    return () => [...filesWithGuards(program)].map((file) => ({ file, run: () => check(file) }));
  },
};

function findingsIn(program: Program, file: string): Finding[] {
  const statics = candidatesIn(program, file).flatMap((candidate, _, neighbours) => {
    const shared = sharedUnder(program, candidate);
    if (shared) return report(program, shared);
    const stray = strayCopies(program, candidate, neighbours);
    return stray ? [remark(program, stray)] : [];
  });
  return [...statics, ...automaticLocksIn(program, file).flatMap((shared) => report(program, shared))];
}

function report(program: Program, shared: Sharing | ForeignCall): Finding[] {
  const links = overlapOfCopies(program, shared);
  if (!links) return [];
  return [findingOf("touch" in shared ? overState(program, shared, links) : overCall(program, shared, links))];
}

function overState(program: Program, sharing: Sharing, links: Draft["links"]): Draft {
  const { reason, region, touch } = sharing;
  const { name, automatic, common } = about(program, sharing);
  const declared = touch.state && written(program, touch.state);
  const elsewhere = declared?.inside !== undefined && declared.inside !== region.user.name;
  const state = code(elsewhere ? `${declared.inside}::${touch.name}` : touch.name);
  const [callee] = touch.through.length > 0 ? touch.via : [];
  const isLock = region.kind === "lock";
  const outcome = isLock
    ? `threads that hold different copies can use ${state} at the same time`
    : `the code that should run once runs again for each copy, over ${state} that is already in use`;
  return {
    ...common,
    links,
    message: `${name} exists once for each ${reason.each}, but all its copies guard the same ${state}: ${outcome}`,
    related: [
      ...reason.related,
      { at: spelling(region.start.at), message: `${name} is ${isLock ? "taken" : "tested"} here` },
      callee && { at: spelling(callee.at), message: `this call of ${code(callee.name)} leads to ${state}` },
      { at: spelling(touch.at), message: `every copy ${touch.access}s ${state} here` },
      declared && { at: declared.at, message: `${state} is not duplicated with ${name}` },
    ],
    race: raceOf(sharing, name, spelling(touch.at), `${touch.access}s ${state}`),
    fixes: () => (automatic ? [] : oneDefinition(program, sharing)),
  };
}

/** Copies may each have a library of their own to guard. An automatic mutex is no use whatever it guards. */
function overCall(program: Program, foreign: ForeignCall, links: Draft["links"]): Draft {
  const { name, automatic, common } = about(program, foreign);
  const { reason, callee } = foreign;
  const at = spelling(callee.at);
  const unseen = `the source of ${code(callee.name)} is not in the workspace`;
  return {
    ...common,
    links: automatic ? links : [doubtful(unseen, at)],
    message: `${name} exists once for each ${reason.each}, so it does not protect any state that ${code(callee.name)} keeps`,
    related: [...reason.related, { at, message: unseen }],
    race: raceOf(foreign, name, at, `calls ${code(callee.name)}`),
  };
}

function remark(program: Program, copies: Copies): Finding {
  const { name, common } = about(program, copies);
  return findingOf({
    ...common,
    links: [doubtful("each variant may be meant to have its own")],
    message: `${name} exists once for each ${copies.reason.each}, so the variants do not share its value`,
    related: copies.reason.related,
    advice: `If ${name} is meant to exist once, define it outside the repeated code.`,
  });
}

interface About {
  readonly name: string;
  readonly automatic: boolean;
  readonly common: Omit<Draft, "links" | "message" | "related">;
}

function about(program: Program, { instances }: Copies): About {
  const { name: resource, at, subject, automatic } = written(program, instances[0]);
  const name = code(resource);
  const advice =
    `Give ${name} one definition for the whole program${automatic ? ", outside the function" : ""}: a non-template ` +
    "`inline` accessor in C++; in C a weak definition, or an `extern` that is defined in a file which is compiled " +
    "once. Its condition variables, counters and flags have to move with it.";
  return { name, automatic, common: { rule: ID, at, subject, resource, advice, fixes: () => [] } };
}

function raceOf({ region }: Sharing | ForeignCall, name: string, at: Finding["at"], label: string): Race {
  const needsThreads = region.kind === "lock";
  const [first, second] = needsThreads ? ["thread 1", "thread 2"] : ["first copy", "second copy"];
  const enters = {
    at: spelling(region.start.at),
    label: needsThreads ? `takes its own ${name}` : `finds its own ${name} unset`,
  };
  return {
    steps: needsThreads
      ? [
          { lane: first, ...enters },
          { lane: second, ...enters },
          { lane: first, at, label },
          { lane: second, at, label },
        ]
      : [
          { lane: first, ...enters },
          { lane: first, at, label },
          { lane: second, ...enters },
          { lane: second, at, label },
        ],
    missing: needsThreads
      ? { first: 2, then: 3, label: `no one ${name} keeps them apart` }
      : { first: 1, then: 2, label: `no one ${name} says that it is done` },
    needsThreads,
  };
}
