import type { Program } from "../../analysis/program/program";
import type { Edit, Fix } from "../rule";
import type { Atomic } from "./kernels";

/** Rewrites the scope where it is spelled: in the function's suffix, or in the type of the atomic. */
export function widen(program: Program, atomic: Atomic, scope: "device" | "system"): Fix[] {
  const edit = atomic.effect.named ? inType(program, atomic.effect.named.at, scope) : inCall(program, atomic, scope);
  return edit ? [{ kind: "widen-scope", title: `Widen the atomic to ${scope} scope`, edits: [edit] }] : [];
}

function inType(
  program: Program,
  named: NonNullable<Atomic["effect"]["named"]>["at"],
  scope: string,
): Edit | undefined {
  const at = named.macro ?? named;
  const text = program.spelling(at);
  const widened = text.replace(
    /(?<=thread_scope_)(block|device)$|(?<=memory_scope(::|_))(work_group|sub_group|device)$/,
    scope,
  );
  return widened === text ? undefined : { file: at.file, start: at.start, end: at.end, text: widened };
}

function inCall(program: Program, { call }: Atomic, scope: string): Edit | undefined {
  const at = call?.callee.at.macro ?? call?.callee.at;
  const [, name] = (at && /^((?:::)?atomic[A-Z][A-Za-z]*)(_block)?$/.exec(program.spelling(at))) ?? [];
  return at && name
    ? { file: at.file, start: at.start, end: at.end, text: scope === "system" ? `${name}_system` : name }
    : undefined;
}
