/** "Why was this not flagged?": what the queries say about each GPU call in a stretch of a file. */
import type { FunctionFact, VariableFact } from "../analysis/facts/outline";
import type { Range } from "../analysis/facts/span";
import { chainOf, is, type Node } from "../analysis/flow/graph";
import { globalKey } from "../analysis/flow/places";
import { isEnqueued } from "../analysis/flow/order";
import { describe } from "../analysis/flow/values";
import { MAX_INSPECTED_STEPS } from "../analysis/limits";
import { hasBody, isDeviceOnly } from "../analysis/program/calls";
import { isDeviceSymbol } from "../analysis/program/device";
import { accessesOf, code, Handles, nameOfStream, Scene, Scratch, Symbols } from "../analysis/queries";
import type { Program, Write } from "../analysis/queries";
import { handlesOf, safe, sightingsIn, unknown, withHostAccesses } from "../analysis/queries/inspect/sightings";
import type { Answer, Sighting } from "../analysis/queries/inspect/sightings";
import { answerOnRecord, answerOnWait } from "../analysis/queries/inspect/waits";
import { answersOnWork } from "../analysis/queries/inspect/work";
import type { Model } from "../analysis/settings";
import { placeOf, qualified } from "./evidence";
import { answerOnResource, type Staged } from "./inspect-stagings";
import type { Finding } from "./rule";

export interface Item {
  /** "code" is the place of a finding that is about none of the others, such as a lock or an atomic. */
  readonly kind: Sighting["kind"] | "symbol" | "stream" | "event" | "code";
  readonly title: string;
  readonly at: Range;
  readonly function?: string;
  /** It is flagged if there are findings, and else safe only if every answer is. */
  readonly findings: readonly Finding[];
  readonly answers: readonly Answer[];
  readonly model?: Model;
}

interface Thing extends Pick<Item, "kind" | "title"> {
  readonly answer?: Answer;
}

interface Call extends Item {
  readonly uses: readonly Thing[];
}

export interface Inspection {
  /** The calls in the order of the source, then what they use. */
  readonly items: readonly Item[];
  /** What was left out, or why there are no items. */
  readonly remarks: readonly string[];
}

export function verdictOf({
  findings,
  answers,
}: Pick<Item, "answers"> & { readonly findings: readonly unknown[] }): "flagged" | "safe" | "unknown" {
  if (findings.length > 0) return "flagged";
  return answers.length > 0 && answers.every((answer) => answer.safe) ? "safe" : "unknown";
}

export function inspect(program: Program, range: Range, findings: readonly Finding[]): Inspection {
  const { functions, variables } = program.sources.outline(range.file);
  const isHere = ({ at }: { readonly at: Range }): boolean =>
    at.file === range.file && at.start < range.end && at.end > range.start;
  const bodies = functions.filter((fn) => hasBody(fn) && isHere(fn));
  const remarks = program.sources.skippedFiles().flatMap(({ file, reason }) => (file === range.file ? reason : []));
  const attempt = <T extends Item>(work: () => readonly T[]): T[] => {
    try {
      const { value, skips } = program.memory.watch(work);
      // A search that was cut short proves nothing.
      const limits = skips.map(({ reason }) => unknown(`a limit was reached: ${reason}`));
      if (value.length === 0) remarks.push(...limits.map(({ reason }) => reason));
      return value.map((item) => ({ ...item, answers: [...item.answers, ...limits] }));
    } catch (error) {
      remarks.push(`a part of it could not be inspected: ${error instanceof Error ? error.message : String(error)}`);
      return [];
    }
  };
  const calls = bodies
    .flatMap((fn) => (isDeviceOnly(fn) ? [] : attempt(() => callsIn(program, fn, isHere, findings))))
    .sort((a, b) => a.at.start - b.at.start);
  const declared = variables
    .filter((variable) => isDeviceSymbol(variable) && isHere(variable))
    .flatMap((fact) => attempt(() => [declaredSymbol(program, fact, findings)]));
  const used = usedBy(program, calls).filter(({ title }) => !declared.some((symbol) => symbol.title === title));
  const items: Item[] = [...calls, ...declared, ...used];
  for (const finding of findings) {
    const at = [finding, ...(finding.merged ?? [])].find(isHere)?.at;
    if (at && !items.some((item) => item.findings.includes(finding)))
      items.push({
        kind: "code",
        title: code(finding.resource ?? finding.subject),
        at,
        findings: [finding],
        answers: [],
      });
  }
  if (items.length === 0 && remarks.length === 0) remarks.push(whyNothing(bodies));
  return { items, remarks };
}

function whyNothing(bodies: readonly FunctionFact[]): string {
  const [fn, second] = bodies;
  if (!fn)
    return "no function body is here; macros are read where they are used, and code that `#if` rules out is not read";
  if (bodies.every(isDeviceOnly))
    return `${second ? "this" : code(fn.name)} is device code, which is read for what it touches: inspect a launch of it`;
  return `no path through ${second ? "these functions" : code(fn.name)} has a copy, launch, record or wait here, or a call that is seen to lead to one`;
}

function declaredSymbol(program: Program, fact: VariableFact, findings: readonly Finding[]): Item {
  const { name, nameAt: at } = fact;
  const answer = answerOnResource(program, program.shared(Symbols), { key: globalKey(fact), name, fact, declared: at });
  const cited = findings.filter((finding) => cites(finding, [at, answer.relies]));
  return { kind: "symbol", title: `symbol ${code(name)}`, at, findings: cited, answers: [answer] };
}

function callsIn(
  program: Program,
  fn: FunctionFact,
  isHere: (site: { readonly at: Range }) => boolean,
  findings: readonly Finding[],
): Call[] {
  const here = (scene: Scene): Sighting[] => sightingsIn(scene).filter(({ site }) => isHere(site));
  const plain = Scene.of(program, fn, true);
  if (here(plain).length === 0) return [];
  const scene = withHostAccesses(plain);
  return here(scene).map(({ kind, title, site, steps, model }) => {
    const judged = steps.slice(0, MAX_INSPECTED_STEPS).map((step) => ({ step, staged: stagedBy(scene, step) }));
    const all = judged.flatMap(({ step, staged }) => [...staged.values(), ...answersOn(scene, step, staged)]);
    if (steps.length > judged.length)
      all.push(unknown(`only ${judged.length} of the ${steps.length} steps that it leads to were looked at`));
    const answers = [...new Map(all.map((answer) => [answer.reason, answer])).values()];
    const inside = new Set(steps.flatMap(chainOf).flatMap(({ frame, at }) => (frame.depth > 0 ? placeOf(at) : [])));
    const places = [site.at, ...answers.map(({ relies }) => relies)];
    // A finding on a helper's launch says nothing of a wait in the same helper.
    const isAbout = (finding: Finding): boolean =>
      kind === "copy" ||
      kind === "launch" ||
      cites(
        finding,
        steps.map(({ at }) => at),
      );
    const cited = findings.filter(
      (finding) => (cites(finding, places) || inside.has(placeOf(finding.at))) && isAbout(finding),
    );
    const uses = judged.flatMap(({ step, staged }) => thingsOf(scene, step, staged));
    return { kind, title, at: site.at, function: qualified(fn), findings: cited, answers, model, uses };
  });
}

function thingsOf(scene: Scene, step: Node, staged: ReadonlyMap<string, Answer>): Thing[] {
  const { stream, event } = handlesOf(step);
  const symbol = is(step, "copy") ? scene.program.shared(Symbols).symbolOf(step.effect.target) : undefined;
  const things: (Thing | undefined)[] = [
    symbol && { kind: "symbol", title: `symbol ${code(symbol.name)}`, answer: staged.get(symbol.name) },
    stream && { kind: "stream", title: nameOfStream(stream).replace(/^`/, "stream `") },
    event && { kind: "event", title: `event ${code(describe(event))}` },
  ];
  return things.filter((thing) => thing !== undefined);
}

/** One item for each name. A stream or an event is as safe as the calls that use it. */
function usedBy(program: Program, calls: readonly Call[]): Item[] {
  const all = calls.flatMap(({ uses }) => uses);
  const things = new Map(
    [...all, ...all.filter(({ answer }) => answer?.safe === false)].map((thing) => [thing.title, thing]),
  );
  return [...things.values()].flatMap(({ kind, title, answer }) => {
    const users = calls.filter(({ uses }) => uses.some((thing) => thing.title === title));
    const findings = [...new Set(users.flatMap((user) => user.findings))].filter(
      ({ resource = "" }) => kind === "stream" || title.endsWith(code(resource)),
    );
    const open = users.find((user) => verdictOf(user) !== "safe");
    const summed = open
      ? unknown(`the ${open.kind} ${program.where(open.at, open.at)} uses it, and is not shown to be safe`)
      : safe("each call here that uses it is safe");
    const answers = [answer ?? summed];
    return users.slice(0, 1).map(({ at }) => ({ kind, title, at, findings, answers }));
  });
}

function answersOn(scene: Scene, step: Node, staged: ReadonlyMap<string, Answer>): Answer[] {
  if (is(step, "wait")) return [answerOnWait(scene, step)];
  if (is(step, "record")) return [answerOnRecord(scene, step)];
  if (is(step, "call"))
    return [
      unknown(step.effect.cut ? "a limit was reached before it was followed" : "its source is not in the project"),
    ];
  if (is(step, "copy") && step.effect.symbolOffset && staged.size === 0)
    return [unknown("which symbol it writes is not known here: inspect a caller that names one")];
  return isEnqueued(step) ? answersOnWork(scene, step, new Set(staged.keys())) : [];
}

/** By name, the symbols, scratch buffers and handles that a step writes or depends on. */
function stagedBy(scene: Scene, step: Node): Map<string, Answer> {
  const { program, flow } = scene;
  const answers = new Map<string, Answer>();
  const ask = <W extends Write, U extends Node>(medium: Staged<W, U>, touched: readonly W["resource"][] = []): void => {
    const writes = medium.writesIn(scene).filter((write) => write.node === step || medium.useAt(scene, step, write));
    for (const resource of [...writes.map((write) => write.resource), ...touched])
      if (!answers.has(resource.name)) answers.set(resource.name, answerOnResource(program, medium, resource, flow.fn));
  };
  if (!isEnqueued(step)) return answers;
  const symbols = program.shared(Symbols);
  ask(program.shared(Scratch));
  ask(program.shared(Handles));
  ask(
    symbols,
    accessesOf(scene, step).flatMap(({ place }) => symbols.symbolOf(place) ?? []),
  );
  return answers;
}

function cites(finding: Finding, places: readonly (Range | undefined)[]): boolean {
  const { merged = [], related, race } = finding;
  return [finding, ...merged, ...related, ...(race?.steps ?? [])].some(({ at }) =>
    places.some((place) => place && placeOf(place) === placeOf(at)),
  );
}
