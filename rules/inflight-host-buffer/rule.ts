import { isAsyncCopy } from "../../analysis/apis/rows";
import { COMMANDS } from "../../analysis/apis/sycl";
import type { FunctionFact } from "../../analysis/facts/outline";
import { spanKey } from "../../analysis/facts/span";
import { within } from "../../analysis/flow/alias";
import { inContexts } from "../../analysis/flow/contexts";
import { Flows } from "../../analysis/flow/flows";
import { nodesOf, type Flow, type NodeOf } from "../../analysis/flow/graph";
import { carefully } from "../../analysis/flow/search";
import { allocationOf, paths, type Path, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import type { Finding, Rule } from "../rule";
import { tasksFor } from "../tasks";
import { follow, type Hazard, type Tracked } from "./flights";
import { copiesAreHarmless, mayCopyOnQueue } from "./harmless";
import { passesPointer } from "./overlap";
import { Pins } from "./pinned";
import { ID, report, siteOf } from "./report";

const DEEPEST_CALLER = 5;
const MOST_WAYS = 4;

interface Outcome {
  readonly findings: readonly Finding[];
  /** A copy is still running when the function returns, and its callers can reach the buffer. */
  readonly open: boolean;
}

export const inflightHostBuffer: Rule = {
  id: ID,
  summary: "The host overwrites, releases or reads a buffer that an asynchronous copy still uses.",
  prepare(program) {
    const pins = program.shared(Pins);
    const outcome = program.memory.remember((fn: FunctionFact) => judge(program, program.shared(Flows).of(fn)));
    const upwards = (fn: FunctionFact): Finding[] => {
      const findings: Finding[] = [];
      inContexts(program, fn, DEEPEST_CALLER, (context) => {
        findings.push(...outcome(context).findings);
        return outcome(context).open;
      });
      return findings;
    };
    const copies = (): string[] => program.apis.names(isAsyncCopy);
    const commands = [...COMMANDS].filter(([, command]) => command.does === "copy").map(([name]) => name);
    const tasks = [
      tasksFor(program, copies, (fn) => (copiesAreHarmless(program, fn, new Set(copies())) ? [] : upwards(fn))),
      tasksFor(
        program,
        () => pins.words(),
        (allocator) => pins.usersFrom(allocator).flatMap(upwards),
      ),
      tasksFor(
        program,
        () => (program.sources.filesMentioning("sycl").length > 0 ? commands : []),
        (fn) => (mayCopyOnQueue(program, fn, commands) ? upwards(fn) : []),
        program.reach.seesSycl,
      ),
    ];
    return () => tasks.flatMap((list) => list());
  },
};

function buffersIn(program: Program, flow: Flow): Tracked[] {
  // A dispatcher reaches one copy by many ways, and a few of them show what it does with the buffers.
  const counts = new Map<string, number>();
  return nodesOf(flow, "copy").flatMap((copy) => {
    counts.set(spanKey(copy.at), (counts.get(spanKey(copy.at)) ?? 0) + 1);
    if (copy.frame.depth > 1 && (counts.get(spanKey(copy.at)) ?? 0) > MOST_WAYS) return [];
    const { blocking, direction, source, target, staged, captured } = copy.effect;
    if (blocking || captured || direction === "on-device") return [];
    return [
      source && direction !== "to-host" && !staged ? track(program, flow, copy, source, "source") : undefined,
      direction !== "to-device" ? track(program, flow, copy, target, "destination") : undefined,
    ].filter((buffer) => buffer !== undefined);
  });
}

function track(
  program: Program,
  flow: Flow,
  copy: NodeOf<"copy">,
  value: Value,
  role: Tracked["role"],
): Tracked | undefined {
  const held = paths(value);
  const allocations = (part: Value): NodeOf<"allocate">[] =>
    nodesOf(flow, "allocate").filter(({ effect }) => within(part, effect.target) !== "no");
  const kinds = allocations(value).map(({ effect }) => effect.memory);
  if (held.length === 0 || (kinds.length > 0 && kinds.every((kind) => kind === "device"))) return undefined;
  // An object on the host may keep a pointer to the device.
  const allocated = (path: Path): boolean =>
    allocations(path).some(({ effect }) =>
      paths(effect.target).some(({ steps }) => !passesPointer(path, steps.length)),
    );
  const automatic = held.every(({ root }) => root.kind === "local" && root.variable?.type.pointers === 0);
  if (copy.effect.dialect === "sycl") {
    const onStack = automatic && !held.some((path) => passesPointer(path, 0));
    return { copy, value, role, onHost: onStack || (!kinds.includes("device") && held.every(allocated)) };
  }
  const pinned = program.shared(Pins).pinnedAt(flow, value);
  const registered = allocations(value).some(({ effect }) => effect.registered);
  let mixed: boolean | undefined;
  if (pinned)
    return {
      copy,
      value,
      role,
      pinned,
      onHost: true,
      freeWaits: !registered,
      mixed: () => (mixed ??= program.shared(Pins).isMixed(flow, value)),
    };
  // The runtime stages a pageable source before it returns, and in practice waits for a pageable destination.
  const pageable =
    role === "destination" &&
    copy.frame.depth === 0 &&
    copy.effect.direction === "to-host" &&
    (automatic || kinds.includes("heap"));
  return pageable ? { copy, value, role, onHost: true } : undefined;
}

function judge(program: Program, plain: Flow): Outcome {
  const wanted = buffersIn(program, plain);
  if (wanted.length === 0) return { findings: [], open: false };
  const flow = program.shared(Flows).watching(
    plain.fn,
    wanted.flatMap(({ value }) => allocationOf(value)),
  );
  const repeats = (): boolean => program.entries.entry(flow.fn) !== undefined;
  const careful = carefully(flow);
  const bySite = new Map<string, [Hazard, ...Hazard[]]>();
  let open = false;
  for (const buffer of buffersIn(program, flow)) {
    const certain = buffer.pinned !== undefined || buffer.copy.effect.dialect === "sycl";
    const { hazards, outlives } = follow(program, flow, careful, buffer, repeats);
    // A buffer that is touched here has its finding; what callers do to it next is the same mistake.
    open ||=
      hazards.every(({ touch }) => touch === "unknown") &&
      certain &&
      outlives &&
      paths(buffer.value).some((path) => path.root.kind !== "local" || within(path, flow.returns) !== "no") &&
      !buffer.mixed?.();
    for (const hazard of hazards.filter(({ touch }) => certain || touch === "read")) {
      const key = `${spanKey(siteOf(hazard).at)} ${String(certain && hazard.touch !== "unknown")}`;
      const known = bySite.get(key);
      bySite.set(key, known ? [...known, hazard] : [hazard]);
    }
  }
  return { findings: [...bySite.values()].map((hazards) => report(program, hazards)), open };
}
