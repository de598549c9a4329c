/** The functions that an interpreter calls, and whether it can be in two of them at once. */
import {
  INTERPRETER_WORDS,
  MATLAB_GATEWAY,
  PYTHON_MODULE,
  PYTHON_MODULE_TYPE,
  PYTHON_OBJECT,
  RELEASES_GIL,
} from "../apis/interpreters";
import type { Memory } from "../facts/memory";
import type { FunctionFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import { contains, type Range } from "../facts/span";
import { hasPart, namesIn, partsOf, walk, type Code } from "../facts/walk";
import { isCython } from "../file-kinds";
import type { Calls } from "./calls";
import { cythonCalls } from "./cython";
import { auxiliaryPart, vendoredPart } from "./folders";

export interface Binding {
  readonly language: "MATLAB" | "Python";
  /** Where it is bound, or else where the GIL is released for it. */
  readonly at: Range;
  readonly releasesGil: boolean;
}

/** It lists what a module offers, or a part of that. */
export function isPythonModule({ name, params }: FunctionFact): boolean {
  return (
    PYTHON_MODULE.test(name) ||
    params.some(({ type }) => PYTHON_MODULE_TYPE.test([...type.scope, type.name].join("::")))
  );
}

export function isGateway({ name, scope }: FunctionFact): boolean {
  return MATLAB_GATEWAY.test(name === "operator()" ? (scope.at(-1) ?? "") : name);
}

export class Bindings {
  /** The ways in which an interpreter calls a function directly. */
  readonly of: (fn: FunctionFact) => readonly Binding[];
  private readonly mentioned: (all: true) => boolean;

  constructor(
    private readonly sources: Sources,
    private readonly calls: Calls,
    memory: Memory,
  ) {
    const cython = memory.remember(() =>
      cythonCalls(
        sources
          .buildPaths()
          .filter((file) => isCython(file) && !vendoredPart(file) && !auxiliaryPart(file))
          .map((file) => ({ file, text: sources.text(file) ?? "" })),
      ),
    );
    this.mentioned = memory.remember(
      () => cython(true).length > 0 || INTERPRETER_WORDS.some((word) => sources.filesMentioning(word).length > 0),
    );
    this.of = memory.remember((fn: FunctionFact): Binding[] => {
      sources.outline(fn.file);
      if (!this.exist) return [];
      if (isGateway(fn)) return [{ language: "MATLAB", at: fn.nameAt, releasesGil: false }];
      if (isPythonModule(fn) || this.isInMethodTable(fn)) return [this.python(fn.nameAt, this.releaseIn(fn))];
      const fromCython = fn.internal ? [] : cython(true).filter(({ name }) => name === fn.name);
      return [
        ...fromCython.map(({ at, holdsGil }) => this.python(at, holdsGil ? undefined : at)),
        ...calls.callersWithin(fn).flatMap((caller) => (isPythonModule(caller) ? this.inModule(caller, fn) : [])),
      ];
    });
  }

  /** False if the project binds nothing at all. */
  get exist(): boolean {
    return this.mentioned(true);
  }

  /** Where a function releases the GIL, or has it released for those that it binds. With `around`, in that statement. */
  releaseIn(fn: FunctionFact, around?: Range): Range | undefined {
    const { all } = this.sources.words(fn);
    if (!RELEASES_GIL.some((word) => all.has(word))) return undefined;
    const { block } = this.sources.body(fn);
    let within: Code = block;
    // The outermost call that has it among its arguments is the one `def` in a chain of them.
    walk(block, (code) => {
      if (around && within === block && code.kind === "call" && code.args.some(({ at }) => contains(at, around)))
        within = { kind: "unknown", parts: code.args, at: code.at };
    });
    return (
      partsOf(within).find(namesRelease)?.at ??
      (within === block || this.hasGuardVariable(block) ? fn.nameAt : undefined)
    );
  }

  /** `auto released = py::call_guard<py::gil_scoped_release>();` may be passed to any `def`. */
  private hasGuardVariable({ body }: Extract<Code, { kind: "block" }>): boolean {
    return body.some((stmt) => (stmt.kind === "declare" || stmt.kind === "alias") && hasPart(stmt, namesRelease));
  }

  private python(at: Range, release: Range | undefined): Binding {
    return { language: "Python", at: release ?? at, releasesGil: release !== undefined };
  }

  private inModule(module: FunctionFact, fn: FunctionFact): Binding[] {
    const at = this.calls.reference(module, fn)?.at;
    return at ? [this.python(at, this.releaseIn(module, at))] : [];
  }

  private isInMethodTable(fn: FunctionFact): boolean {
    return fn.returns.name === PYTHON_OBJECT && this.calls.callersWithin(fn).every(isPythonModule);
  }
}

function namesRelease(code: Code): boolean {
  return namesIn(code).some((name) => RELEASES_GIL.includes(name));
}
