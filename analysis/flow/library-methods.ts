/** The methods of standard containers, smart pointers, mutexes, threads and atomics, as effects. */
import { CONTAINER_TYPE, INPUT_STREAM_TYPE, lockingByName, METHODS, STREAM_READ, THREAD_TYPE } from "../apis/host";
import { reshaped } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { refOf } from "../program/types";
import { atomicMethod } from "./atomics";
import type { Invocation } from "./inlining";
import { libraryCall, lock } from "./library";
import type { Lowering } from "./lowering";
import { construct, handTo, readRange, release } from "./objects";
import { element, read, store } from "./places";
import { spawn } from "./threads";
import { computed, constant, paths, typed, UNKNOWN, withOffset, ZERO, type Value } from "./values";

export function libraryMethod(lowering: Lowering, invocation: Invocation, self: Value): Value | undefined {
  const { name, at, call } = invocation;
  const given = invocation.args.map(({ value }) => lowering.plain(value));
  const type = lowering.resolve(self.type);
  const typeName = type?.name ?? "";
  const role =
    METHODS.get(name) ?? (given.length === 0 && /mutex|lock/i.test(typeName) ? lockingByName(name) : undefined);
  const [held] = type?.args ?? [];
  if (name === "emplace" && held && lowering.program.apis.isGuard(lowering.resolve(held)?.name ?? "")) {
    handTo(lowering, self, construct(lowering, held, computed("list", given), at));
    return self;
  }
  if (name === "release" && /semaphore$/i.test(typeName)) {
    lock(lowering, "unlock", self, invocation);
    return UNKNOWN;
  }
  // A guard that is released leaves its mutex locked.
  const guard = name === "release" ? lowering.guards.get(self.key) : undefined;
  if (guard) lowering.guards.set(self.key, { ...guard, mutexes: [] });
  // Its `lock` gives the object that it points to, and excludes nobody.
  if (typeName === "weak_ptr" && role === "lock") return undefined;
  if (name === "read" && INPUT_STREAM_TYPE.test(typeName)) return libraryCall(lowering, STREAM_READ, invocation);
  if (name === "assign" || name === "insert") readRange(lowering, given, at);
  switch (role) {
    case "lock":
    case "lock-shared":
    case "try-lock":
    case "unlock":
      lock(lowering, role === "unlock" ? role : "lock", self, invocation, role === "lock-shared");
      return role === "try-lock" ? constant(1) : UNKNOWN;
    case "self": {
      if (given.length > 0) return undefined;
      const inner = self.type && lowering.meanings.element(self.type);
      const type =
        inner && inner !== self.type
          ? refOf(reshaped(inner.type, inner.type.pointers + 1, inner.type.reference, inner.type.array), inner.context)
          : undefined;
      return typed(self.kind === "path" ? withOffset(self, self.offset ?? false) : self, type);
    }
    case "element": {
      const place = element(lowering, self, given[0] ?? (name === "front" ? ZERO : UNKNOWN));
      if (lowering.watches(place) && lowering.isNumeric(place.type))
        lowering.emit({ kind: "read", target: place }, at, call);
      return read(lowering, place);
    }
    case "insert":
      if (isThreadPool(lowering) && given.some(({ kind }) => kind === "closure"))
        spawn(lowering, given, at, lowering.frame.self ?? self);
      if (CONTAINER_TYPE.test(typeName) && lowering.watches(self))
        lowering.emit({ kind: "release", target: self, how: "discard" }, at, call);
      for (const target of paths(element(lowering, self, UNKNOWN))) {
        lowering.emit(
          {
            kind: "assign",
            target,
            value: given.length === 1 && given[0] ? given[0] : computed("list", given),
            bound: false,
            inserts: true,
          },
          at,
          call,
        );
      }
      return UNKNOWN;
    case "discard":
      if (typeName === "atomic_flag") lock(lowering, "unlock", self, invocation);
      if (lowering.watches(self)) release(lowering, self, "discard", at);
      if (name === "reset" && given[0]) store(lowering, self, given[0], at);
      return UNKNOWN;
    case "observe":
      return computed(name, [self]);
    case "load":
    case "store":
    case "update":
      return atomicMethod(lowering, role, invocation, self);
    case undefined:
      return undefined;
  }
}

/** Whether the current method's class starts threads, so that a job which it stores runs on one of them. */
function isThreadPool({ program, context }: Lowering): boolean {
  const { owner } = context;
  const starts = (fn: FunctionFact): boolean =>
    [...program.sources.words(fn).all].some((word) => THREAD_TYPE.test(word));
  return (
    owner !== undefined &&
    (owner.fields.some(({ type }) => type.args.some(({ name }) => THREAD_TYPE.test(name))) ||
      owner.methods.some((method) => program.calls.definitions(method, owner).some(starts)))
  );
}
