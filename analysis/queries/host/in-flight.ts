/** Where the host touches memory that GPU work still uses, and where GPU work touches memory that MPI still uses. */
import { isAsyncCopy } from "../../apis/rows";
import { COMMANDS } from "../../apis/sycl";
import type { FunctionFact } from "../../facts/outline";
import { walk } from "../../facts/walk";
import { within } from "../../flow/alias";
import { inContexts } from "../../flow/contexts";
import { Flows } from "../../flow/flows";
import { chainOf, isInside, meeting, nodesOf } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { allocationOf, describe, lastField, paths, type Value } from "../../flow/values";
import { MAX_FLIGHT_CALLERS } from "../../limits";
import { baseOf } from "../../program/device";
import type { Program } from "../../program/program";
import type { Link } from "../answer";
import { Scene } from "../scene";
import { buffersIn } from "./buffers";
import { linksOf } from "./doubts";
import { follow, type Arrival } from "./flights";
import { SharedMemory } from "./memory";
import { earlyWorkIn, type EarlyWork } from "./messages";

export interface HostTouch extends Arrival {
  /** The buffer, as the function that is reported names it. */
  readonly name: string;
  readonly links: readonly Link[];
}

export interface InFlight {
  readonly touches: readonly HostTouch[];
  readonly early: readonly EarlyWork[];
  /** Work or a message outlasts the function, and its callers can reach the buffer. */
  readonly open: boolean;
}

/** Some words, and for a function that uses one, the functions from which to look. */
export interface Lead {
  readonly words: () => readonly string[];
  readonly starts: (fn: FunctionFact) => readonly FunctionFact[];
  readonly among?: (file: string) => boolean;
}

const SYCL_COPIES = [...COMMANDS].filter(([, { does }]) => does === "copy").map(([name]) => name);

export function leadsToFlights(program: Program): Lead[] {
  const { sources, reach } = program;
  const memory = program.shared(SharedMemory);
  const present = (...words: readonly string[]): boolean => words.some((word) => sources.filesUsing(word).length > 0);
  return [
    { words: () => program.apis.names(isAsyncCopy), starts: (fn) => [fn] },
    { words: memory.words, starts: (fn) => memory.usersFrom(fn) },
    {
      words: () => (sources.filesMentioning("sycl").length > 0 ? SYCL_COPIES : []),
      starts: (fn) => (copiesOnQueue(program, fn) ? [fn] : []),
      among: reach.seesSycl,
    },
    {
      words: () => (present(...program.apis.enqueuers()) ? program.apis.names(({ does }) => does === "message") : []),
      starts: (fn) => [fn],
    },
    {
      words: () => sources.filesMentioning("__managed__").flatMap((file) => memory.managedIn(file)),
      starts: (fn) => (reach.gpu(fn) ? [fn] : []),
    },
  ];
}

/** Tells `queue.memcpy(a, b, n)` from the C library's function and from `array.copy()`, which saves lowering them. */
function copiesOnQueue({ sources }: Program, fn: FunctionFact): boolean {
  let found = false;
  if (SYCL_COPIES.some((name) => sources.words(fn).called.has(name)))
    walk(sources.body(fn).block, (code) => {
      found ||=
        code.kind === "call" &&
        code.callee.kind === "member" &&
        SYCL_COPIES.includes(code.callee.name) &&
        code.args.length > 0;
    });
  return found;
}

/** Visits a function, and its callers for as long as they can still reach a buffer that it leaves in flight. */
export function upFrom(program: Program, fn: FunctionFact, visit: (fn: FunctionFact) => Pick<InFlight, "open">): void {
  inContexts(program, fn, MAX_FLIGHT_CALLERS, (context) => visit(context).open);
}

export function inFlight(program: Program, fn: FunctionFact): InFlight {
  const plain = Scene.of(program, fn);
  const wanted = buffersIn(plain);
  const isReachable = ({ flow }: Scene, value: Value): boolean =>
    paths(value).some((path) => path.root.kind !== "local" || within(path, flow.returns) !== "no");
  // A wrapper around MPI leaves the GPU's side to its callers.
  const messages = nodesOf(plain.flow, "message").filter(({ frame }) => frame.depth <= 1);
  let open = messages.some(({ effect }) =>
    operandsOf(effect).some(
      (value) => isReachable(plain, value) && paths(value).some(({ root }) => root.kind !== "result"),
    ),
  );
  const watched = wanted
    .filter(({ kind }) => kind !== "device")
    .flatMap(({ value, flags = [] }) => [value, ...flags].flatMap(allocationOf));
  const scene = watched.length > 0 ? new Scene(program, program.shared(Flows).watching(fn, watched)) : plain;
  const touches = (scene === plain ? wanted : buffersIn(scene)).flatMap((buffer) => {
    const flight = follow(scene, buffer);
    const { kind, shared, value } = buffer;
    // A buffer that is touched here has its finding; what callers do to it next is the same mistake.
    open ||=
      flight.outlives &&
      flight.arrivals.every(({ touch }) => touch === "unknown") &&
      (kind === "host" || kind === "either") &&
      isReachable(scene, value) &&
      !(shared && buffer.work.effect.dialect !== "sycl" && program.shared(SharedMemory).isMixed(scene.flow, value));
    return flight.arrivals.map((arrival) => ({
      ...arrival,
      name: nameOf(arrival),
      links: linksOf(scene, flight, arrival),
    }));
  });
  return { touches, early: earlyWorkIn(plain), open };
}

/** Memory from a factory is known by a variable of that factory. The touch spells the name that its own function has. */
function nameOf({ buffer: { work, value }, node }: Arrival): string {
  const [, site] = meeting(work, node);
  const [path] = paths(value);
  const home = path?.root.kind === "local" && !lastField(path) ? path.root.frame : undefined;
  if (!path || !home || isInside(site.frame, home)) return describe(value);
  const callee = chainOf(node).find(({ frame }) => frame.caller?.at === site.at)?.frame;
  let written = site.call?.args[callee?.args.findIndex((arg) => paths(arg)[0]?.root === path.root) ?? -1];
  walk(
    site.stmt,
    (code) => (written ??= code.at === site.at && (code.kind === "index" || code.kind === "unary") ? code : undefined),
  );
  return (written && baseOf(written)?.name) ?? describe(value);
}
