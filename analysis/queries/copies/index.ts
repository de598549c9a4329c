/** Statics and locks that exist more than once, and what their copies have in common. */
import { spelling, type Range } from "../../facts/span";
import type { Program } from "../../program/program";
import { isDeclaredByName, isFunction, typedName, type Static } from "./statics";

export { automaticLocksIn } from "./automatic";
export { candidatesIn } from "./candidates";
export { overlapOfCopies } from "./overlap";
export { sharedUnder, strayCopies, type Copies, type ForeignCall, type Sharing } from "./sharing";
export { spelling };

/** A file with none of these declares no static that has copies, and takes no lock of its own. */
const WORDS =
  "static namespace template mutex lock lock_guard unique_lock scoped_lock pthread_mutex_t mtx_t omp_lock_t CRITICAL_SECTION";

export function filesWithGuards({ sources }: Program): Set<string> {
  return new Set(WORDS.split(" ").flatMap((word) => sources.filesMentioning(word)));
}

/** A variable as its author wrote it. */
export interface Written {
  readonly name: string;
  readonly at: Range;
  /** The macro, function or namespace that declares it, and its name there. */
  readonly subject: string;
  /** The function whose local it is. */
  readonly inside?: string;
  readonly automatic: boolean;
}

export function written(program: Program, item: Static): Written {
  const { home, variable } = item;
  const { at: whole, nameAt, specifiers } = variable;
  const inside = isFunction(home) ? home.name : undefined;
  const automatic = inside !== undefined && !specifiers.includes("static") && !specifiers.includes("extern");
  const scope = [...home.scope, ...(inside ? [inside] : [])].join("::");
  const typed = nameAt.macro && program.spelling(typedName(program, nameAt));
  const name = typed?.includes("##") ? typed.replace(/\s/g, "") : variable.name;
  // Each use of a macro makes an automatic variable of its own.
  if (automatic)
    return {
      name,
      at: { file: nameAt.file, start: nameAt.start, end: nameAt.end },
      subject: `${scope} ${name}`,
      inside,
      automatic,
    };
  // A name that is a macro's argument is typed elsewhere, so the declaration stands in.
  const at = spelling(whole.macro && !nameAt.macro && !isDeclaredByName(program, item) ? whole : nameAt);
  const subject = whole.macro
    ? `${whole.macro.name} ${program.spelling(at).replace(/\s/g, "")}`
    : `${scope} ${variable.name}`;
  return { name, at, subject: subject.trim(), inside, automatic };
}
