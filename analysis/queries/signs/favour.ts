/** The signs that a project means its entry points to be called at the same time. */
import { STREAM_TYPE } from "../../apis/gpu";
import type { Type, Variable } from "../../facts/code";
import type { ClassFact, FunctionFact } from "../../facts/outline";
import { declared, walk } from "../../facts/walk";
import { MAX_SIGN_FUNCTIONS } from "../../limits";
import { isPythonModule } from "../../program/bindings";
import { isDeviceOnly } from "../../program/calls";
import type { Program } from "../../program/program";
import { contextOf, refOf, type Context } from "../../program/types";
import type { Sign } from "../invitation";
import { isOwn, rootOf } from "./code";

/** The stream classes of C++ libraries. The standard library's are spelled otherwise. */
const STREAM_CLASS = /^((CUDA|HIP|Cuda|Gpu)?Stream|stream_ref|cuda_stream(_view)?|cl_command_queue)$/;
const CALLERS_STREAM = /^getCurrent(CUDA|HIP)Stream/;
const GUARDS = ["lock_guard", "unique_lock", "scoped_lock"];
const THREAD_STORAGE = ["thread_local", "__thread", "_Thread_local"];
const GPU_TYPE = /^(cu[a-z]|CU|hip|roc|npp|nccl)/;

export class Favour {
  /** Locks or `thread_local` state of the project's own, around GPU work. */
  readonly ofProject: (all: true) => Sign | undefined;
  /** A function, and those that it calls on the way to GPU work. */
  readonly below: (fn: FunctionFact) => readonly FunctionFact[];

  constructor(private readonly program: Program) {
    const { calls, reach, memory } = program;
    this.ofProject = memory.remember(() => this.threadStorage() ?? this.locks());
    this.below = memory.remember((fn: FunctionFact) => {
      const found = new Set([fn]);
      for (const each of found)
        for (const callee of found.size < MAX_SIGN_FUNCTIONS ? calls.sureCallees(each) : [])
          if (!isDeviceOnly(callee) && (reach.gpu(callee) || reach.prepares(callee))) found.add(callee);
      return [...found];
    });
  }

  /** `above` holds the entry and its callers. */
  releasesGil(entry: FunctionFact, above: readonly FunctionFact[]): Sign | undefined {
    const { bindings } = this.program;
    const bound = above.filter((fn) => fn === entry || !isPythonModule(fn)).flatMap(bindings.of);
    const inside = (): Sign["at"] =>
      [...above.filter((fn) => !isPythonModule(fn)), ...(bound.length > 0 ? this.below(entry) : [])]
        .filter(isOwn)
        .map((fn) => bindings.releaseIn(fn))
        .find(Boolean);
    const at = bound.find(({ releasesGil }) => releasesGil)?.at ?? inside();
    return at && { at, reason: "the binding releases the GIL" };
  }

  /** What the entry point's interface and build show. */
  ofInterface(entry: FunctionFact): Sign | undefined {
    const { program } = this;
    const owner = program.types.ownerOf(entry);
    const taken = this.streamParameter(entry);
    if (taken) return { at: taken.nameAt, reason: "its interface takes a stream" };
    const objects = [
      ...(owner ? [owner] : []),
      ...entry.params.flatMap(({ type }) => this.classes(type, contextOf(entry, owner))),
    ];
    const held = objects
      .filter(isOwn)
      .map((fact) => this.streamField(fact))
      .find(Boolean);
    if (held) return { at: held.nameAt, reason: "each object has a stream of its own" };
    if (!program.perThreadDefaultStream(entry.file)) return undefined;
    return { at: program.builds.perThreadDefaultStream(entry.file), reason: "each thread has its own default stream" };
  }

  ownStreamBelow(entry: FunctionFact): Sign | undefined {
    return this.below(entry)
      .filter(isOwn)
      .map((fn) => this.ownStream(fn))
      .find(Boolean);
  }

  private classes(type: Type, context: Context): ClassFact[] {
    return this.program.types.resolve(refOf(type, context)).classes.map(({ fact }) => fact);
  }

  private isStream({ type, name: variable }: Variable, context: Context): boolean {
    const resolved = this.program.types.resolve(refOf(type, context));
    const { name, scope, classes } = resolved;
    if (STREAM_TYPE.test(name) || (name === "queue" && scope.includes("sycl"))) return true;
    if (STREAM_CLASS.test(name) && classes.length === 0) return true;
    // A C interface hides the vendor's type.
    if (/^(void|u?intptr_t)$/.test(name) && /stream$/i.test(variable)) return true;
    return resolved.args.some((arg) => STREAM_TYPE.test(arg.type.name));
  }

  private streamParameter(fn: FunctionFact): Variable | undefined {
    const owner = this.program.types.ownerOf(fn);
    const constructors = owner?.methods.filter(({ name, access }) => name === owner.name && access === "public") ?? [];
    return [fn, ...constructors]
      .flatMap(({ params }) => params)
      .find((param) => this.isStream(param, contextOf(fn, owner)));
  }

  /** A stream in an object, in its bases, or in a part of it. */
  private streamField(fact: ClassFact): Variable | undefined {
    const fieldsOf = (each: ClassFact): ClassFact["fields"] =>
      this.program.types
        .lineage(each)
        .flatMap(({ fields }) => fields.filter(({ specifiers }) => !specifiers.includes("static")));
    const own = fieldsOf(fact);
    const parts = own
      .filter(({ type }) => type.pointers === 0)
      .flatMap((field) => this.classes(field.type, contextOf(field)));
    return [...own, ...parts.flatMap(fieldsOf)].find((field) => this.isStream(field, contextOf(field)));
  }

  /** A function makes a stream that is no global, or takes the one that its caller has made current. */
  ownStream(fn: FunctionFact): Sign | undefined {
    const { sources, apis, names } = this.program;
    const creates = (name: string): boolean => {
      const row = apis.row(name);
      return row?.does === "create" && row.what === "stream";
    };
    if (![...sources.words(fn).called].some((word) => creates(word) || CALLERS_STREAM.test(word))) return undefined;
    const { params, block } = sources.body(fn);
    const locals = [...params];
    const isShared = (name: string): boolean => {
      const variable = locals.findLast((local) => local.name === name);
      if (!variable) return names.variable(name, [], fn) !== undefined;
      // A local reference to a singleton is no object of the call's own.
      return variable.specifiers.includes("static") || (variable.type.reference && !params.includes(variable));
    };
    let sign: Sign | undefined;
    walk(block, (code) => {
      locals.push(...declared(code));
      if (code.kind !== "call" || code.callee.kind !== "name") return;
      if (CALLERS_STREAM.test(code.callee.name))
        sign ??= { at: code.at, reason: "it works on its caller's current stream" };
      else if (creates(code.callee.name) && !isShared(rootOf(code.args[0])))
        sign ??= { at: code.at, reason: "each call or object makes its own stream" };
    });
    return sign;
  }

  /** One of the project's own functions that holds one of these words and does GPU work. */
  private gpuUser(words: readonly string[]): FunctionFact | undefined {
    const { sources, reach } = this.program;
    let asked = 0;
    for (const word of words)
      for (const file of sources.filesUsing(word).filter((file) => isOwn({ file })))
        for (const fn of sources.functionsUsing(file, word)) {
          if (asked++ >= MAX_SIGN_FUNCTIONS) return undefined;
          if (reach.gpu(fn) && this.below(fn).some(reach.actsItself)) return fn;
        }
    return undefined;
  }

  private locks(): Sign | undefined {
    const locking = this.program.apis.names((row) => row.does === "lock");
    // A weak pointer has a `lock` too.
    const fn = this.gpuUser([...GUARDS, ...locking, "unlock"]);
    return fn && { at: fn.nameAt, reason: `\`${fn.name}\` takes a lock around GPU work` };
  }

  private threadStorage(): Sign | undefined {
    const { sources, reach } = this.program;
    const reason = "the project keeps GPU state for each thread";
    const variable = THREAD_STORAGE.flatMap((word) => sources.filesMentioning(word))
      .filter((file) => isOwn({ file }))
      .flatMap((file) => sources.outline(file).variables)
      .filter(({ specifiers }) => specifiers.includes("thread_local"))
      .find(({ type, file, name }) => GPU_TYPE.test(type.name) || sources.functionsUsing(file, name).some(reach.gpu));
    const holder = variable ?? this.gpuUser(THREAD_STORAGE);
    return holder && { at: holder.nameAt, reason };
  }
}
