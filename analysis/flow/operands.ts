import type { Effect } from "./effects";
import type { Node } from "./graph";
import type { Value } from "./values";

/** Every value that an effect names. */
export function operandsOf(effect: Effect): Value[] {
  const present = (...values: readonly (Value | undefined)[]): Value[] => values.filter((value) => value !== undefined);
  switch (effect.kind) {
    case "copy":
      return present(effect.target, effect.source, effect.stream);
    case "launch":
      return [
        effect.kernel,
        effect.stream,
        ...effect.args,
        ...(effect.touches?.reads ?? []),
        ...(effect.touches?.writes ?? []),
      ];
    case "message":
      return [...effect.reads, ...effect.writes];
    case "configure":
      return [effect.object, effect.value];
    case "use":
      return [effect.object];
    case "record":
      return [effect.event, effect.stream];
    case "wait":
      return present(effect.target, effect.by);
    case "assign":
      return [effect.target, effect.value];
    case "call":
      return present(...effect.args, effect.receiver);
    case "lock":
    case "unlock":
      return [effect.mutex];
    case "set-device":
      return [effect.device];
    default:
      return "target" in effect ? [effect.target] : [];
  }
}

/** Whether a node starts the path on which a GPU call has failed. */
export function isFailure({ effect }: Node): boolean {
  if (effect.kind !== "assume" || effect.relation !== "!=" || effect.value !== 0 || effect.subject.kind !== "path")
    return false;
  const { root, type } = effect.subject;
  return root.kind === "result"
    ? /^status$|LastError$/.test(root.name)
    : /^((cuda|hip)Error(_t)?|CUresult)$/.test(type?.type.name ?? "");
}
