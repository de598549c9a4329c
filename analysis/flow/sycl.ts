/** The members of SYCL's queue, handler and event, as effects. */
import { MKL_BLAS } from "../apis/libraries";
import { COMMANDS, SYCL_TYPE, UNMISTAKABLE } from "../apis/sycl";
import type { Name } from "../facts/code";
import { namedType, type Resolved } from "../program/types";
import { memoryOf } from "./gpu-calls";
import { touchesAt } from "./handles";
import { enterClosure, type Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { partsOf } from "./parts";
import { constant, describe, UNKNOWN, type Value } from "./values";

export function isSyclType(lowering: Lowering, type: Resolved, name?: string): boolean {
  if (type.classes.length > 0 || (name ? type.name !== name : !SYCL_TYPE.test(type.name))) return false;
  if (type.scope.length > 0) return type.scope.includes("sycl");
  return type.args.length === 0 && lowering.program.reach.seesSycl(lowering.frame.fn.file);
}

function eventsIn(lowering: Lowering, values: readonly Value[]): Value[] {
  return values.flatMap((value) =>
    value.kind === "computed" && value.op === "list" ? eventsIn(lowering, value.operands) : [lowering.plain(value)],
  );
}

/** Whether a call's template argument is a descriptor. The facts keep none for a method, so its text is read. */
function asksFor({ program }: Lowering, { at, call }: Invocation, descriptor: string): boolean {
  const places = [at, call?.callee.at ?? at].map((span) => span.macro ?? span);
  return places.some((place) => program.spelling(place).includes(descriptor));
}

/** A template's parameter shows what it is for only by its name, or by its type's. */
function isNamedQueue(object: Value): boolean {
  return [describe(object), object.type?.type.name ?? ""].some((name) => /^q$|queue|stream/i.test(name));
}

/** A oneMKL routine is a command on the queue that it is given first, after the events that it is given last. */
export function mklCall(lowering: Lowering, { name, scope }: Name, { args, at, call }: Invocation): Value | undefined {
  const given = args.map(({ value }) => value);
  const [queue] = given;
  const type = lowering.resolve(queue?.type);
  const ofMkl = scope.some((part) => /^(mkl|blas|lapack|column_major|row_major)$/.test(part));
  if (!queue || !type || !ofMkl || !isSyclType(lowering, type, "queue")) return undefined;
  const row = Object.hasOwn(MKL_BLAS, name) ? MKL_BLAS[name] : undefined;
  const touches =
    row?.does === "work"
      ? touchesAt(given, { reads: row.reads, writes: [...row.writes, row.result ?? -1] })
      : { reads: [], writes: [] };
  const completion = lowering.temporary("result", name, at, lowering.ref(namedType("event", ["sycl"])));
  const library = [...scope, name].join("::");
  const queued = {
    dialect: "sycl",
    stream: lowering.plain(queue),
    completion,
    after: eventsIn(lowering, given.slice(-1)),
  } as const;
  lowering.emit(
    { kind: "launch", ...queued, kernel: constant(library), library, args: [], touches, guessed: !row },
    at,
    call,
  );
  return completion;
}

export function syclMethod(lowering: Lowering, invocation: Invocation, self: Value): Value | undefined {
  const { name, at, call } = invocation;
  const command = COMMANDS.get(name);
  if (!command || (command.does === "query" && !asksFor(lowering, invocation, command.descriptor))) return undefined;
  const type = lowering.resolve(self.type);
  const submission = lowering.submissions.get(self.key);
  const untyped = !type || type.open || (type.classes.length === 0 && type.scope.length === 0);
  const { reach } = lowering.program;
  // A wait that is believed too readily only hides a finding. A copy makes one.
  const sees = command.does === "copy" && !(type?.open && isNamedQueue(self)) ? reach.callsSycl : reach.seesSycl;
  const likely = untyped && (UNMISTAKABLE.test(name) || sees(lowering.frame.fn.file));
  if (!submission && !likely && !(type && isSyclType(lowering, type))) return undefined;
  const given = invocation.args.map(({ value }) => value);
  const completion =
    submission?.completion ?? lowering.temporary("result", name, at, lowering.ref(namedType("event", ["sycl"])));
  const queued = { dialect: "sycl" as const, stream: submission?.queue ?? self, completion };
  const after = (from: number): Value[] => [...(submission?.after ?? []), ...eventsIn(lowering, given.slice(from))];
  const kernel = given.findLast(({ kind }) => kind === "closure") ?? given.at(-1) ?? constant(name);
  /** A command that touches no memory which the rules follow. Its event still comes after other work. */
  const passOn = (events: readonly Value[]): Value => {
    lowering.emit({ kind: "launch", ...queued, kernel: constant(name), args: [], after: events }, at, call);
    return completion;
  };
  switch (command.does) {
    case "copy": {
      const [target, source] = [given[command.target], given[command.source]];
      if (!target || !source) return undefined;
      // The forms for accessors have no count, and other classes have such methods too.
      if (given.length < 3) return submission || (type && isSyclType(lowering, type)) ? passOn(after(2)) : undefined;
      const operands = {
        target: memoryOf(target),
        source: command.fill ? undefined : memoryOf(source),
        data: lowering.plain(source),
        bytes: given[2],
      };
      lowering.emit(
        { kind: "copy", ...queued, ...operands, after: after(command.after), direction: "unknown", blocking: false },
        at,
        call,
      );
      return completion;
    }
    case "kernel":
    case "host-task":
      lowering.emit(
        {
          kind: "launch",
          ...queued,
          kernel: command.does === "kernel" ? kernel : constant(name),
          args: [],
          parts: partsOf(lowering, [kernel]),
          onHost: command.does === "host-task",
          grid: given[0],
          after: after(0),
        },
        at,
        call,
      );
      if (lowering.request.atomics && kernel.kind === "closure")
        enterClosure(lowering, kernel, { name, args: [], at, call });
      return completion;
    case "hint":
      return passOn(after(0));
    case "barrier":
      lowering.emit({ kind: "record", ...queued, event: completion, after: after(0) }, at, call);
      return completion;
    case "depend":
      submission?.after.push(...eventsIn(lowering, given));
      return UNKNOWN;
    case "submit": {
      const handler = lowering.temporary("local", "handler", at, lowering.ref(namedType("handler", ["sycl"])));
      const events: Value[] = [];
      lowering.submissions.set(handler.key, { queue: self, completion, after: events });
      const group = given[0];
      const { nodes } = lowering.graph;
      const start = nodes.length;
      if (group?.kind === "closure") enterClosure(lowering, group, { name, args: [{ value: handler }], at, call });
      else lowering.emit({ kind: "launch", ...queued, kernel: UNKNOWN, args: [] }, at, call);
      // A group may hold no command, or one of an extension.
      const seen = nodes.slice(start).some(({ effect }) => "completion" in effect && effect.completion === completion);
      return seen ? completion : passOn(events);
    }
    case "query":
      lowering.emit({ kind: "wait", dialect: "sycl", on: "handle", target: self }, at, call);
      return lowering.temporary("result", name, at);
    case "wait":
      for (const target of given.length > 0 ? eventsIn(lowering, given) : [self])
        lowering.emit({ kind: "wait", dialect: "sycl", on: "handle", target }, at, call);
      return UNKNOWN;
  }
}
