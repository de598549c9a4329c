/** What the expressions of device code may point to, in terms of what that code is given. */

import type { Expr } from "../facts/code";
import type { VariableFact } from "../facts/outline";
import { MAX_DEVICE_PARTS } from "../limits";
import { NONE } from "../lists";

/** A parameter, the object or lambda itself, or a device variable; then fields, and methods as "name()". */
export interface Part {
  readonly root: number | "this" | VariableFact;
  readonly steps: readonly string[];
}

/** An "object" is passed by value and may be a pointer. "memory" is what a pointer leads to. */
export interface Ref {
  readonly part: Part;
  readonly offset: readonly Part[];
  readonly state: "object" | "pointer" | "memory";
  /** How many steps name the array, when the others select within an element. */
  readonly array?: number;
  readonly element?: number;
  readonly constant?: boolean;
  readonly volatile?: boolean;
}

/** What an expression may point to, and as a number, which given numbers it adds. `uniform` if it has no others. */
export interface Meaning {
  readonly refs: readonly Ref[];
  readonly terms: readonly Part[];
  readonly uniform: boolean;
  /** The given value that it is, unchanged; or the position of the template parameter. */
  readonly exactly?: Part | number;
}

export const VARYING: Meaning = { refs: NONE, terms: NONE, uniform: false };

export const FIXED: Meaning = { refs: NONE, terms: NONE, uniform: true };

export function given(root: Part["root"], state: Ref["state"]): Meaning {
  const part = { root, steps: NONE };
  return { refs: [{ part, offset: NONE, state }], terms: [part], uniform: true, exactly: part };
}

export function as({ refs }: Meaning, state: Ref["state"]): Meaning {
  return { ...VARYING, refs: refs.map((ref) => ({ ...ref, state })) };
}

export function shifted(meaning: Meaning, terms: readonly Part[]): Meaning {
  if (terms.length === 0) return meaning;
  return {
    ...meaning,
    refs: meaning.refs.map((ref) => ({ ...ref, offset: [...ref.offset, ...terms].slice(0, MAX_DEVICE_PARTS) })),
  };
}

/** `*pointer` */
export function pointee({ refs }: Meaning): Meaning {
  return { ...VARYING, refs: refs.map((ref) => ({ ...ref, state: "memory" })) };
}

/** `array[index]` */
export function inside(array: Meaning, index: Meaning, written?: Expr): Meaning {
  const literal = written?.kind === "literal" ? Number(written.value) : undefined;
  const refs = shifted(array, index.terms).refs.map((ref): Ref => {
    const element = ref.array === undefined ? literal : undefined;
    return { ...ref, state: "memory", array: ref.part.steps.length, element };
  });
  return { ...VARYING, refs };
}

/** `object.name` */
export function selected({ refs, uniform }: Meaning, name: string): Meaning {
  const fields = refs.map((ref): Ref => {
    const part = { root: ref.part.root, steps: [...ref.part.steps, name].slice(0, MAX_DEVICE_PARTS) };
    return { ...ref, part, constant: false };
  });
  const byValue = uniform && fields.every(({ state }) => state === "object");
  return { refs: fields, terms: byValue ? fields.map(({ part }) => part) : NONE, uniform: byValue };
}

export function combined(op: string, left: Meaning, right: Meaning): Meaning {
  if (op === ",") return right;
  const uniform = left.uniform && right.uniform;
  const both = [...left.terms, ...right.terms].slice(0, MAX_DEVICE_PARTS);
  if (op === "+" || op === "-") {
    const isPointer = ({ refs }: Meaning): boolean => refs.some(({ state }) => state === "pointer");
    const swapped = op === "+" && !isPointer(left) && (isPointer(right) || left.refs.length === 0);
    const [base, by] = swapped ? [right, left] : [left, right];
    const refs = shifted(base, by.terms).refs.map((ref) => ({
      ...ref,
      array: ref.part.steps.length,
      element: undefined,
    }));
    // `n - 1 - i` goes through the same elements as `i`.
    return { refs, terms: op === "-" && !right.uniform ? NONE : both, uniform };
  }
  const scaled = op === "*" ? [left, right].flatMap((side) => (side.uniform ? [] : side.terms)) : NONE;
  return { refs: NONE, terms: uniform ? both : scaled, uniform };
}
