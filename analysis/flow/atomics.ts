/** The methods of `std::atomic`, `cuda::atomic`, `cuda::atomic_ref` and SYCL's `atomic_ref`. */
import { SPINS } from "../apis/host";
import { contains } from "../facts/span";
import type { Resolved } from "../program/types";
import { nameBehind } from "./constants";
import type { AtomicScope, ScopeName } from "./effects";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { store } from "./places";
import { isNumber, lastField, paths, UNKNOWN, type Value } from "./values";

const SCOPES: readonly (readonly [RegExp, AtomicScope])[] = [
  [/^(thread_scope_thread|(memory_scope_)?work_item)$/, "thread"],
  [/^(thread_scope_block|(memory_scope_)?(work|sub)_group)$/, "block"],
  [/^(thread_scope_device|(memory_scope_)?device)$/, "device"],
  [/^(thread_scope_system|(memory_scope_)?system)$/, "system"],
];

function scopeOf(lowering: Lowering, type: Resolved, self: Value): { scope: AtomicScope; named?: ScopeName } {
  for (const arg of type.args.slice(1)) {
    const resolved = lowering.meanings.resolve(arg);
    const name = nameBehind(lowering, resolved, arg.context) ?? resolved.name;
    const scope = SCOPES.find(([pattern]) => pattern.test(name))?.[1];
    if (!scope) continue;
    const { at } = arg.type;
    const variables = paths(self).flatMap((path) => lastField(path)?.fact ?? path.root.variable ?? []);
    return { scope, named: at && { at, declaration: variables.find((variable) => contains(variable.at, at))?.at } };
  }
  return { scope: type.scope.includes("cuda") || type.args.length > 1 ? "system" : "host" };
}

/** The `memory_scope` that one SYCL operation is given in place of its type's. */
function scopeGiven({ args }: Invocation): { scope: AtomicScope } | undefined {
  const last = args.at(-1)?.value;
  const name = last?.kind === "path" ? /memory_scope(?:::|_)(\w+)$/.exec(last.root.name)?.[1] : undefined;
  const scope = SCOPES.find(([pattern]) => pattern.test(name ?? ""))?.[1];
  return scope && { scope };
}

/** `while (busy.exchange(true))`: the test of a loop tries to store a one. */
export function takesSpinLock(lowering: Lowering, { name, args }: Invocation): boolean {
  return lowering.stmt?.kind === "loop" && SPINS.test(name) && args.some(({ value }) => isNumber(value, 1));
}

export function atomicMethod(
  lowering: Lowering,
  role: "load" | "store" | "update",
  invocation: Invocation,
  self: Value,
): Value {
  const { name, args, at, call } = invocation;
  const type = lowering.resolve(self.type);
  const target = lowering.atomicRefs.get(self.key) ?? self;
  const local = type?.args.some((arg) => arg.type.name === "local_space");
  if (type && /^atomic(_ref)?$/.test(type.name) && !local) {
    const scoped = scopeGiven(invocation) ?? scopeOf(lowering, type, self);
    lowering.emit({ kind: "atomic", target: lowering.plain(target), ...scoped, loads: role === "load" }, at, call);
  }
  if (name === "test_and_set" || takesSpinLock(lowering, invocation))
    lowering.emit({ kind: "lock", mutex: target, shared: false }, at, call);
  else if (role === "store" && isNumber(args[0]?.value, 0)) lowering.emit({ kind: "unlock", mutex: target }, at, call);
  if (role === "load") return target;
  store(lowering, target, role === "store" || name === "exchange" ? (args[0]?.value ?? UNKNOWN) : UNKNOWN, at);
  return lowering.temporary("result", name, at, undefined, [target]);
}
