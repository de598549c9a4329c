/** The members of SYCL's queue, handler and event, as effects. */
import { COMMANDS, SYCL_TYPE, UNMISTAKABLE } from "../apis/sycl";
import { namedType, type Resolved } from "../program/types";
import { memoryOf } from "./gpu-calls";
import { enterClosure, type Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { constant, UNKNOWN, type Value } from "./values";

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

export function syclMethod(lowering: Lowering, invocation: Invocation, self: Value): Value | undefined {
  const { name, at, call } = invocation;
  const command = COMMANDS.get(name);
  if (!command) return undefined;
  const type = lowering.resolve(self.type);
  const submission = lowering.submissions.get(self.key);
  const untyped = !type || type.open || (type.classes.length === 0 && type.scope.length === 0);
  const likely = untyped && (UNMISTAKABLE.test(name) || lowering.program.reach.seesSycl(lowering.frame.fn.file));
  if (!submission && !likely && !(type && isSyclType(lowering, type))) return undefined;
  const given = invocation.args.map(({ value }) => value);
  const completion =
    submission?.completion ?? lowering.temporary("result", name, at, lowering.ref(namedType("event", ["sycl"])));
  const queued = { dialect: "sycl" as const, stream: submission?.queue ?? self, completion };
  const after = (from: number): Value[] => [...(submission?.after ?? []), ...eventsIn(lowering, given.slice(from))];
  const kernel = given.findLast(({ kind }) => kind === "closure") ?? given.at(-1) ?? constant(name);
  switch (command.does) {
    case "copy": {
      const [target, source] = [given[command.target], given[command.source]];
      if (!target || !source || given.length < 3) return undefined;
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
    case "barrier":
      lowering.emit({ kind: "record", ...queued, event: completion, after: after(0) }, at, call);
      return completion;
    case "depend":
      submission?.after.push(...eventsIn(lowering, given));
      return UNKNOWN;
    case "submit": {
      const handler = lowering.temporary("local", "handler", at, lowering.ref(namedType("handler", ["sycl"])));
      lowering.submissions.set(handler.key, { queue: self, completion, after: [] });
      const group = given[0];
      if (group?.kind === "closure") enterClosure(lowering, group, { name, args: [{ value: handler }], at, call });
      else lowering.emit({ kind: "launch", ...queued, kernel: UNKNOWN, args: [] }, at, call);
      return completion;
    }
    case "wait":
      for (const target of given.length > 0 ? eventsIn(lowering, given) : [self])
        lowering.emit({ kind: "wait", dialect: "sycl", on: "handle", target }, at, call);
      return UNKNOWN;
  }
}
