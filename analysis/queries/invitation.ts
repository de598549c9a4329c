/** Whether a project invites outside code to use an entry point in a way that overlaps. */
import type { FunctionFact } from "../facts/outline";
import type { Range } from "../facts/span";
import { isUnit } from "../file-kinds";
import { is } from "../flow/graph";
import { MAX_NEIGHBOURS, MAX_SIGN_FUNCTIONS } from "../limits";
import { isDeviceOnly } from "../program/calls";
import type { Program } from "../program/program";
import { ordered, type Work } from "./ordered";
import { chainsTo } from "./routes";
import { Scene } from "./scene";
import { currentObject } from "./signs/current-object";
import { Favour } from "./signs/favour";
import { singleInstance } from "./signs/single-instance";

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
 * "threads" asks about two calls whose work overlaps, "calls" about two that run at once on the host, and "kept-state"
 * about two objects that keep their data in one symbol.
 */
export type Overlapping = "threads" | "calls" | "kept-state";

/** `keeper` is the function below the entry that stores that data, whose class is then the owner. */
export function invitation(
  program: Program,
  entry: FunctionFact,
  about: Overlapping,
  keeper: FunctionFact = entry,
): Invitation {
  const { concurrentExports } = program.settings;
  if (!program.entries.entry(entry)) return { grade: "none" };
  if (concurrentExports) return invited({ reason: "the configuration sets `concurrentExports`" });
  const invitations = program.shared(Invitations);
  if (about !== "kept-state") return concurrentExports === false ? { grade: "none" } : invitations.of(about, entry);
  const sign = invitations.single(keeper);
  return sign ? { grade: "unlikely", sign } : invited();
}

function invited(sign?: Sign): Invitation {
  return { grade: "invited", sign };
}

class Invitations {
  readonly of: (about: Overlapping, entry: FunctionFact) => Invitation;
  readonly single: (fn: FunctionFact) => Sign | undefined;
  /** An entry's callers; for one that is merely linkable, also the way from the library's interface to code beside it. */
  private readonly callers: (entry: FunctionFact) => readonly FunctionFact[];

  constructor(private readonly program: Program) {
    const { memory } = program;
    this.of = memory.rememberPairs((about: string, entry: FunctionFact) => this.grade(entry, about === "calls"));
    this.single = memory.remember((fn: FunctionFact) => singleInstance(program, fn));
    this.callers = memory.remember((entry: FunctionFact) => {
      const above = [...chainsTo(program, entry)].map(([caller]) => caller);
      return above.some((fn) => this.isInterface(fn)) ? above : [...above, ...this.interfaceBeside(entry)];
    });
  }

  /** The cheap signs come first, and the dear ones in favour are looked for only when there is one against. */
  private grade(entry: FunctionFact, onHost: boolean): Invitation {
    const { program } = this;
    const favour = program.shared(Favour);
    const callers = program.bindings.exist ? this.callers(entry) : [];
    const released = favour.releasesGil(entry, callers);
    if (released) return invited(released);
    const turns = this.takesTurns(callers);
    if (turns && (onHost || this.waits(entry))) return { grade: "unlikely", sign: turns };
    const plain = favour.ofInterface(entry) ?? favour.ownStream(entry) ?? favour.ofProject(true);
    if (plain) return invited(plain);
    const against = turns ?? this.expectsOneCaller(entry) ?? this.feedsOwnPrograms(entry);
    const deep = against && favour.ownStreamBelow(entry);
    return against && !deep ? { grade: "unlikely", sign: against } : invited(deep);
  }

  /** The project has said that it is for outside callers. */
  private isInterface(fn: FunctionFact): boolean {
    const kind = this.program.entries.entry(fn)?.kind;
    return kind === "marked" || kind === "header" || kind === "bound";
  }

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
  private takesTurns(callers: readonly FunctionFact[]): Sign | undefined {
    const { bindings, entries, overloads, products } = this.program;
    const [binding] = callers.flatMap(bindings.of);
    const offered = (fn: FunctionFact): boolean =>
      entries.entry(fn)?.kind === "marked" ||
      (entries.isExported(fn) &&
        overloads.declarations(fn).some(({ file }) => !isUnit(file)) &&
        products.installsHeaders(fn.file));
    if (!binding || callers.some(offered)) return undefined;
    const reason =
      binding.language === "MATLAB" ? "MATLAB makes one call at a time" : "its Python binding keeps the GIL";
    return { at: binding.at, reason };
  }

  /** False if a call's last kernel can still be running when it returns. One that runs much of a project is not read. */
  private waits(entry: FunctionFact): boolean {
    if (this.program.shared(Favour).below(entry).length >= MAX_SIGN_FUNCTIONS) return true;
    const scene = Scene.of(this.program, entry);
    const last = scene.flow.nodes.findLast((node): node is Work => is(node, "launch"));
    return !last || ordered(scene, last, scene.flow.exit).is !== "no";
  }

  private expectsOneCaller(entry: FunctionFact): Sign | undefined {
    const signOf = (fn: FunctionFact | undefined): Sign | undefined =>
      fn && (currentObject(this.program, fn) ?? this.single(fn));
    if (this.isInterface(entry)) return signOf(entry);
    return signOf(entry) ?? signOf(this.callers(entry).find((fn) => this.isInterface(fn)));
  }

  /** A build file links the entry's library into a program, and nothing is installed or marked for anyone else. */
  private feedsOwnPrograms(entry: FunctionFact): Sign | undefined {
    const { products, entries, sources } = this.program;
    if (entries.isAmongMarked(entry)) return undefined;
    const units = isUnit(entry.file) ? [entry.file] : sources.nearestIncluders(entry.file).filter(isUnit);
    for (const unit of units) {
      const library = products.installsHeaders(unit) ? undefined : products.library(unit);
      const fed = library && products.programFed(unit);
      if (fed) return { at: library.at, reason: `the library only feeds the project's own program ${fed}` };
    }
    return undefined;
  }
}
