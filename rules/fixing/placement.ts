/** Finds the place before a piece of code where a definition with external linkage can stand. */
import type { Range } from "../../analysis/facts/span";
import type { Program } from "../../analysis/program/program";
import { aboveComments, lineStart } from "./style";
import { namespaceNames, Skim } from "../../analysis/syntax/skim";

export interface Placement {
  /** The start of a line. */
  readonly offset: number;
  /** The namespaces around it, as in "::a::b::"; empty at global scope. */
  readonly qualifier: string;
  /** The number of `#if` arms around it, without the include guard. */
  readonly depth: number;
}

/** Outside functions, classes, macros and unnamed namespaces; `undefined` if the `#if` arms do not allow it. */
export function placeOutside({ sources }: Program, at: Range): Placement | undefined {
  const text = sources.text(at.file) ?? "";
  const skim = new Skim(text);
  skim.through(at.start);
  // A namespace that a macro names may differ from copy to copy.
  const fixed = (name: string): boolean => /[a-z]/.test(name) && sources.filesDefining("macro", name).length === 0;
  const closed = skim.braces.findIndex((head) => !namespaceNames(head)?.every(fixed));
  const place = skim.braces[closed] ?? skim.head;
  if (!place || place.arms.some((arm, index) => skim.arms[index] !== arm)) return undefined;
  const start = lineStart(text, place.offset);
  if (/[;{}]/.test(text.slice(start, place.offset))) return undefined;
  const names = skim.braces.slice(0, closed < 0 ? undefined : closed).flatMap((head) => namespaceNames(head) ?? []);
  const guard = sources.directives(at.file).guarded && !/#\s*pragma\s+once/.test(text) ? 1 : 0;
  return {
    // A comment at the very top is about the file.
    offset: aboveComments(text, start) || start,
    qualifier: names.length > 0 ? `::${names.join("::")}::` : "",
    depth: Math.max(0, place.arms.length - guard),
  };
}
