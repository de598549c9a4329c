/** Whether a project invites outside code to use an entry point in a way that overlaps. */
import type { FunctionFact } from "../facts/outline";
import type { Range } from "../facts/span";
import { MAX_NEIGHBOURS } from "../limits";
import { isDeviceOnly } from "../program/calls";
import type { Program } from "../program/program";
import { currentObject, feedsOwnPrograms, singleInstance } from "./invitation-against";
import { Encouragement } from "./invitation-for";
import { chainsTo } from "./routes";

export interface Sign {
  readonly at?: Range;
  /** A clause for the user: "the binding releases the GIL". */
  readonly reason: string;
}

export interface Invitation {
  readonly grade: "invited" | "unlikely" | "none";
  /** Absent where the project gives no sign either way. */
  readonly sign?: Sign;
}

/**
 * "threads" asks about two calls at once; "kept-state" about two objects that keep their data in one symbol.
 * `keeper` is the function below the entry that stores that data, whose class is then the owner.
 */
export function invitation(
  program: Program,
  entry: FunctionFact,
  about: "threads" | "kept-state",
  keeper: FunctionFact = entry,
): Invitation {
  const { concurrentExports } = program.settings;
  if (!program.entries.entry(entry)) return { grade: "none" };
  if (concurrentExports) return { grade: "invited", sign: { reason: "the configuration sets `concurrentExports`" } };
  const invitations = program.shared(Invitations);
  if (about === "threads") return concurrentExports === false ? { grade: "none" } : invitations.ofThreads(entry);
  const sign = invitations.single(keeper);
  return sign ? { grade: "unlikely", sign } : { grade: "invited" };
}

class Invitations {
  readonly ofThreads: (entry: FunctionFact) => Invitation;
  readonly single: (fn: FunctionFact) => Sign | undefined;

  constructor(private readonly program: Program) {
    this.ofThreads = program.memory.remember((entry: FunctionFact) => this.grade(entry));
    this.single = program.memory.remember((fn: FunctionFact) => singleInstance(program, fn));
  }

  private grade(entry: FunctionFact): Invitation {
    const { program } = this;
    const favour = program.shared(Encouragement);
    const above = this.above(entry);
    // What is merely linkable is used as the library's interface is.
    const front = above.some(this.isInterface) ? [] : this.interfaceBeside(entry);
    const callers = [...above, ...front];
    const released = favour.releasesGil(entry, callers);
    if (released) return { grade: "invited", sign: released };
    const turns = this.takesTurns(callers);
    if (turns && favour.waits(entry)) return { grade: "unlikely", sign: turns };
    const own = favour.ofEntry(entry);
    if (own) return { grade: "invited", sign: own };
    const faces = [entry, ...callers.filter(this.isInterface).slice(0, 1)];
    const against =
      turns ??
      faces.map((fn) => this.single(fn) ?? currentObject(program, fn)).find(Boolean) ??
      feedsOwnPrograms(program, entry);
    // Without a sign against, the rest of the project cannot change the grade, and is not read.
    const sign = against && favour.ofProject(true);
    return against && !sign ? { grade: "unlikely", sign: against } : { grade: "invited", sign };
  }

  private above(fn: FunctionFact): FunctionFact[] {
    return [...chainsTo(this.program, fn)].map(([caller]) => caller);
  }

  /** The project has said that it is for outside callers. */
  private readonly isInterface = (fn: FunctionFact): boolean => {
    const kind = this.program.entries.entry(fn)?.kind;
    return kind === "marked" || kind === "header" || kind === "bound";
  };

  /** The way from the interface to the GPU work that a function uses, or that stands in its file. */
  private interfaceBeside(fn: FunctionFact): FunctionFact[] {
    const { calls, reach, sources } = this.program;
    const neighbours = [...calls.sureCallees(fn), ...sources.outline(fn.file).functions]
      .filter((other) => other !== fn && other.bodyAt && !isDeviceOnly(other) && reach.gpu(other))
      .slice(0, MAX_NEIGHBOURS);
    for (const neighbour of neighbours)
      for (const chain of chainsTo(this.program, neighbour)) if (this.isInterface(chain[0])) return chain;
    return [];
  }

  /** An interpreter calls one of these functions, and the project offers none of them to C or C++ as well. */
  private takesTurns(above: readonly FunctionFact[]): Sign | undefined {
    const { bindings, entries, overloads, products } = this.program;
    const [binding] = above.flatMap(bindings.of);
    const offered = (fn: FunctionFact): boolean =>
      entries.entry(fn)?.kind === "marked" ||
      (products.installsHeaders(fn.file) && entries.isExported(fn) && overloads.declarations(fn).length > 1);
    if (!binding || above.some(offered)) return undefined;
    const reason =
      binding.language === "MATLAB" ? "MATLAB makes one call at a time" : "its Python binding keeps the GIL";
    return { at: binding.at, reason };
  }
}
