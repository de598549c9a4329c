/** Where the host touches memory that GPU work still uses, and where GPU work touches memory that MPI still uses. */
import { isAsyncCopy } from "../../apis/rows";
import { COMMANDS } from "../../apis/sycl";
import type { FunctionFact } from "../../facts/outline";
import { spanKey } from "../../facts/span";
import { hasPart, walk, type Code } from "../../facts/walk";
import { within } from "../../flow/alias";
import { inContexts } from "../../flow/contexts";
import { Flows } from "../../flow/flows";
import { chainOf, isInside, meeting, nodesOf } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { allocationOf, describe, lastField, paths, type Path, type Value } from "../../flow/values";
import { LARGE_SCENE_NODES, MAX_FLIGHT_CALLERS, MAX_MPI_WRAPPER_NODES } from "../../limits";
import { baseOf } from "../../program/device";
import type { Program } from "../../program/program";
import type { Link } from "../answer";
import { Scene } from "../scene";
import { buffersIn, type Buffer } from "./buffers";
import { linksOf } from "./doubts";
import { follow, type Arrival } from "./flights";
import { SharedMemory } from "./memory";
import { earlyWorkIn, type EarlyWork } from "./messages";
import { settlesItsCopies } from "./settled";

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
  /** The buffers that are waited for here, or have their finding here. */
  readonly settled: ReadonlySet<string>;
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
  const enqueuing = program.memory.remember(
    () => new Set(program.apis.enqueuers().flatMap((word) => sources.filesUsing(word))),
  );
  const nearGpu = (fn: FunctionFact, depth: number): boolean =>
    enqueuing(true).has(fn.file) ||
    (depth > 0 && program.calls.callees(fn).some((callee) => nearGpu(callee, depth - 1)));
  return [
    { words: () => program.apis.names(isAsyncCopy), starts: (fn) => (settlesItsCopies(program, fn) ? [] : [fn]) },
    { words: memory.words, starts: (fn) => memory.usersFrom(fn) },
    {
      words: () => (sources.filesMentioning("sycl").length > 0 ? SYCL_COPIES : []),
      starts: (fn) => (copiesOnQueue(program, fn) ? [fn] : []),
      among: reach.seesSycl,
    },
    {
      words: () => (enqueuing(true).size > 0 ? program.apis.names(({ does }) => does === "message") : []),
      // Most code that uses MPI never meets the GPU. A wrapper's callers may.
      starts: (fn) => (nearGpu(fn, 1) || program.calls.callers(fn).some((caller) => nearGpu(caller, 1)) ? [fn] : []),
    },
    {
      words: () => sources.filesMentioning("__managed__").flatMap((file) => memory.managedIn(file)),
      starts: (fn) => (reach.gpu(fn) ? [fn] : []),
    },
  ];
}

/** Tells `queue.memcpy(a, b, n)` from the C library's function and from `array.copy()`, which saves lowering them. */
function copiesOnQueue({ sources }: Program, fn: FunctionFact): boolean {
  const copies = (code: Code): boolean =>
    code.kind === "call" &&
    code.callee.kind === "member" &&
    SYCL_COPIES.includes(code.callee.name) &&
    code.args.length > 0;
  return SYCL_COPIES.some((name) => sources.words(fn).called.has(name)) && hasPart(sources.body(fn).block, copies);
}

export class Flights {
  readonly of: (fn: FunctionFact) => InFlight;
  private readonly judging = new Set<FunctionFact>();

  constructor(private readonly program: Program) {
    this.of = program.memory.remember((fn: FunctionFact) => {
      this.judging.add(fn);
      try {
        return inFlight(program, fn, this.isSettled);
      } finally {
        this.judging.delete(fn);
      }
    });
  }

  /** A function, and its callers for as long as they can still reach a buffer that it leaves in flight. */
  from(fn: FunctionFact): FunctionFact[] {
    const contexts: FunctionFact[] = [];
    inContexts(this.program, fn, MAX_FLIGHT_CALLERS, (context) => contexts.push(context) > 0 && this.of(context).open);
    return contexts;
  }

  private readonly isSettled = (buffer: Buffer): boolean =>
    chainOf(buffer.work)
      .toReversed()
      .some(
        ({ frame }) =>
          frame.depth > 0 && !this.judging.has(frame.fn) && this.of(frame.fn).settled.has(identityOf(buffer)),
      );
}

/** A single number that is sent by its address is no kernel's buffer. */
function mayBeArray({ root, offset, type }: Path): boolean {
  return (
    root.kind !== "result" &&
    (offset === true || !type || type.type.pointers > 0 || type.type.array || type.type.args.length > 0)
  );
}

/** The same for a buffer in every flow that reaches its work. */
function identityOf({ work, role, value }: Buffer): string {
  return `${spanKey(work.at)} ${role} ${describe(value)}`;
}

function inFlight(program: Program, fn: FunctionFact, isSettled: (buffer: Buffer) => boolean): InFlight {
  const plain = Scene.of(program, fn);
  const large = plain.flow.nodes.length > LARGE_SCENE_NODES;
  const unsettled = (scene: Scene): Buffer[] => buffersIn(scene).filter((buffer) => !large || !isSettled(buffer));
  const wanted = unsettled(plain);
  const [settled, left] = [new Set<string>(), new Set<string>()];
  const isReachable = ({ flow }: Scene, value: Value): boolean =>
    paths(value).some((path) => path.root.kind !== "local" || within(path, flow.returns) !== "no");
  // A wrapper around MPI leaves the GPU's side to its callers.
  const messages = plain.flow.nodes.length <= MAX_MPI_WRAPPER_NODES ? nodesOf(plain.flow, "message") : [];
  let open = messages.some(({ effect }) =>
    operandsOf(effect).some((value) => isReachable(plain, value) && paths(value).some(mayBeArray)),
  );
  const watched = wanted
    .filter(({ kind }) => kind !== "device")
    .flatMap(({ value, flags = [] }) => [value, ...flags].flatMap(allocationOf));
  const scene = watched.length > 0 ? new Scene(program, program.shared(Flows).watching(fn, watched)) : plain;
  // The programs that use a large library leave its own buffers alone.
  const isLibrary = scene.flow.nodes.length > LARGE_SCENE_NODES && program.entries.entry(fn) !== undefined;
  const touches = (scene === plain ? wanted : unsettled(scene)).flatMap((buffer) => {
    const flight = follow(scene, buffer);
    const { kind, shared, value } = buffer;
    // A buffer that is touched here has its finding; what callers do to it next is the same mistake.
    const isOwn = isLibrary && shared !== undefined && paths(value).every(lastField);
    const goesOn = !isOwn && flight.outlives && flight.arrivals.every(({ touch }) => touch === "unknown");
    (goesOn || kind !== "host" ? left : settled).add(identityOf(buffer));
    open ||=
      goesOn &&
      !(large && buffer.work.effect.kind === "launch") &&
      (kind === "host" || kind === "either") &&
      isReachable(scene, value) &&
      !(shared && buffer.work.effect.dialect !== "sycl" && program.shared(SharedMemory).isMixed(scene.flow, value));
    return flight.arrivals.map((arrival) => ({
      ...arrival,
      name: nameOf(arrival),
      links: linksOf(scene, flight, arrival),
    }));
  });
  return { touches, early: earlyWorkIn(plain), open, settled: new Set([...settled].filter((name) => !left.has(name))) };
}

/** Memory from a factory is known by a variable of that factory. The touch spells the name that its own function has. */
function nameOf({ buffer: { work, value }, node }: Arrival): string {
  const [, site] = meeting(work, node);
  const [path] = paths(value);
  const { kind, frame: home, label } = path?.root ?? {};
  const foreign =
    kind === "fresh" ? label === undefined : kind === "local" && home !== undefined && !isInside(site.frame, home);
  if (!path || lastField(path) || !foreign) return describe(value);
  const callee = chainOf(node).find(({ frame }) => frame.caller?.at === site.at)?.frame;
  let written = site.call?.args[callee?.args.findIndex((arg) => paths(arg)[0]?.root === path.root) ?? -1];
  walk(
    site.stmt,
    (code) => (written ??= code.at === site.at && (code.kind === "index" || code.kind === "unary") ? code : undefined),
  );
  return (written && baseOf(written)?.name) ?? describe(value);
}
