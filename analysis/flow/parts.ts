/** What the objects and lambdas that a launch is given hold at that moment. */
import type { Lambda } from "../facts/code";
import { walk } from "../facts/walk";
import { MAX_DEVICE_DEPTH } from "../limits";
import type { Lowering } from "./lowering";
import { classesOf, member, read } from "./places";
import { options, type Closure, type Value } from "./values";

export function partKey(object: Value, name: string): string {
  return `${object.key} ${name}`;
}

/** The fields of local objects that stand for other values, and all that lambdas capture. */
export function partsOf(lowering: Lowering, operands: readonly Value[]): ReadonlyMap<string, Value> | undefined {
  const parts = new Map<string, Value>();
  const visit = (object: Value, depth: number): void => {
    if (depth > MAX_DEVICE_DEPTH) return;
    for (const [name, place] of object.kind === "closure" ? captured(lowering, object) : fieldsOf(lowering, object)) {
      const value = lowering.plain(read(lowering, place));
      if (object.kind === "closure" || value.key !== place.key) parts.set(partKey(object, name), value);
      visit(value, depth + 1);
    }
  };
  for (const operand of operands.flatMap(options)) visit(operand, 0);
  return parts.size > 0 ? parts : undefined;
}

function fieldsOf(lowering: Lowering, object: Value): [string, Value][] {
  if (object.kind !== "path" || object.root.kind !== "local" || lowering.isPointer(object.type)) return [];
  return (classesOf(lowering, object)[0]?.fact.fields ?? [])
    .filter(({ specifiers }) => !specifiers.includes("static"))
    .map(({ name }) => [name, member(lowering, object, name)]);
}

function captured(lowering: Lowering, { lambda, scope }: Closure): [string, Value][] {
  const { frame, setting } = scope.activation;
  return [...namesIn(lambda)].flatMap((name): [string, Value][] => {
    const own = scope.find(name)?.own;
    if (own) return [[name, own]];
    if (!frame.self) return [];
    const isField = lowering.meanings.membersOf(setting.own, name).field !== undefined;
    return isField
      ? [[name, member(lowering, frame.self, name, setting.own)]]
      : name === "this"
        ? [[name, frame.self]]
        : [];
  });
}

const known = new WeakMap<Lambda, Set<string>>();

function namesIn(lambda: Lambda): ReadonlySet<string> {
  const names = known.get(lambda) ?? new Set(["this"]);
  if (!known.has(lambda)) walk(lambda.body, (code) => code.kind === "name" && names.add(code.name));
  known.set(lambda, names);
  return names;
}
