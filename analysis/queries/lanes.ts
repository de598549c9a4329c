/**
 * Which streams a function may work on, from its text alone. Most have one, and need no flow. It errs towards too many:
 * a step whose stream has no telling name counts as one on the default stream.
 */
import { ALGORITHM_SCOPES, THRUST } from "../apis/algorithms";
import { TORCH_FUNCTIONS, TORCH_SCOPE } from "../apis/classes";
import type { FunctionFact, MacroFact } from "../facts/outline";
import { MAX_STREAM_CALLEES, MAX_STREAM_DEPTH } from "../limits";
import { isDeviceOnly } from "../program/calls";
import { auxiliaryPart } from "../program/folders";
import type { Program } from "../program/program";
import { Carriers, isUntypedStream } from "./carriers";

/** A stream's last name, a parameter's after `GIVEN`, or one of the others below. */
type Lane = string;

const DEFAULT = "<default>";
const SEVERAL = "<several>";
const CURRENT = "<current>";
const GIVEN = "<given>";

/** A launch, or a name with the objects before it and the bracket after it. */
const MENTION = /<<<|((?:\w+(?:\[[^\]]*\]|\(\))?(?:\.|->|::))*)(\w+)\s*(\[[^\]]*\]|\(\)|\(|<(?!<))?/g;
const SOUNDS_LIKE_STREAM = /(?<!^[io]|^io|string|^[io]?f|bit)stream/i;
const LOOP = /\b(for|while)\s*\(/;

export class Lanes {
  private readonly macros: (word: string) => readonly MacroFact[];
  /** What a macro's body, and a function with its callees, bring along beside the streams that they are given. */
  private readonly ofMacro: (word: string, depth: number) => ReadonlySet<Lane>;
  private readonly own: (fn: FunctionFact) => ReadonlySet<Lane>;
  private readonly brought: (fn: FunctionFact) => ReadonlySet<Lane>;

  private readonly workingCallees: (fn: FunctionFact) => readonly FunctionFact[];

  /** `asksCallers` is true of a function whose work is unordered, unless its callers pass the right streams. */
  constructor(
    private readonly program: Program,
    asksCallers: (fn: FunctionFact) => boolean,
  ) {
    const { memory, sources } = program;
    this.macros = memory.remember((word: string) =>
      sources
        .filesDefining("macro", word)
        .flatMap((file) => sources.directives(file).macros.filter(({ name }) => name === word)),
    );
    this.ofMacro = memory.rememberPairs((word: string, depth: number) => {
      const lanes = this.macros(word).map(({ body, params = [] }) =>
        this.read(body, params.filter(isStreamLike), depth),
      );
      return new Set(lanes.flatMap((some) => [...some]));
    });
    this.own = memory.remember((fn: FunctionFact) =>
      this.read(program.bodyText(fn), this.streamParameters(fn), MAX_STREAM_DEPTH, fn.scope.length > 0),
    );
    this.workingCallees = memory.remember((fn: FunctionFact) => this.findWorkingCallees(fn));
    const down = (depth: number): Lanes["brought"] => {
      if (depth === 0) return this.own;
      const below = down(depth - 1);
      // A callee that is given a stream answers for what happens below it.
      const of = (callee: FunctionFact): Iterable<Lane> => {
        if (this.streamParameters(callee).length === 0) return below(callee);
        if (below(callee).size > 0 && this.isModest(callee) && asksCallers(callee)) return [SEVERAL];
        return depth === MAX_STREAM_DEPTH ? this.own(callee) : [];
      };
      return memory.remember((fn: FunctionFact) => {
        const lanes = new Set(this.own(fn));
        for (const callee of isMixed(lanes) ? [] : this.workingCallees(fn))
          if (!isMixed(lanes)) for (const lane of of(callee)) lanes.add(lane);
        return lanes;
      });
    };
    this.brought = down(MAX_STREAM_DEPTH);
  }

  /** Whether a function has a stream in reach, and may also work on another one. */
  mayMix(fn: FunctionFact): boolean {
    return this.looksMixed(fn) && (this.program.reach.gpuNearby(fn) || this.workingCallees(fn).length > 0);
  }

  private looksMixed(fn: FunctionFact): boolean {
    const { apis, sources } = this.program;
    const { all } = sources.words(fn);
    const { carriers, types } = this.program.shared(Carriers).names();
    const given = this.streamParameters(fn).map((name) => GIVEN + name);
    const hasTensors = fn.params.some(({ type }) => type.scope.some((part) => TORCH_SCOPE.test(part)));
    if (hasTensors || all.has("data_ptr") || (all.has("Tensor") && [...all].some((word) => TORCH_SCOPE.test(word))))
      given.push(CURRENT);
    const own = [...this.own(fn)];
    const held = fn.params.filter(({ type }) => carriers.has(type.name)).length;
    // Each of two objects has a stream of its own, under one name.
    const several = held > 1 || [...all].some((word) => carriers.has(word));
    const mixes = (lanes: ReadonlySet<Lane>): boolean => isMixed(lanes) || (several && lanes.size > 0);
    if (given.length > 0 || own.some((lane) => lane !== DEFAULT) || [...all].some((word) => types.has(word)))
      return (
        (isMixed(new Set([...given, ...own])) && !this.isDriver(fn)) ||
        (this.isModest(fn) && mixes(new Set([...given, ...this.brought(fn)])))
      );
    const throughHelper = (): boolean =>
      this.localCallees(fn).some(
        (callee) =>
          this.streamParameters(callee).length === 0 && [...this.own(callee)].some((lane) => lane !== DEFAULT),
      );
    if (held > 0 || several || carriers.has(fn.scope.at(-1) ?? "") || throughHelper())
      return (
        this.isModest(fn) &&
        mixes(new Set([...own, ...this.workingCallees(fn).flatMap((callee) => [...this.own(callee)])]))
      );
    // Each GPU has a default stream of its own.
    const selects = [...all].filter((word) => apis.row(word)?.does === "set-device");
    return own.length > 0 && selects.some((word) => this.program.bodyText(fn).split(word).length !== 2);
  }

  /** A program's or a test's top function, which reaches most of a project. */
  private isDriver(fn: FunctionFact): boolean {
    return this.program.entries.isMain(fn) || auxiliaryPart(fn.file) !== undefined;
  }

  private isModest(fn: FunctionFact): boolean {
    const reached = new Set([fn]);
    for (const each of reached) {
      for (const callee of this.workingCallees(each)) reached.add(callee);
      if (reached.size > MAX_STREAM_CALLEES) return false;
    }
    return true;
  }

  private streamParameters({ params }: FunctionFact): string[] {
    const { types } = this.program.shared(Carriers).names();
    return params
      .filter(({ name, type }) => name !== "" && (types.has(type.name) || isUntypedStream(name, type)))
      .map(({ name }) => name);
  }

  private findWorkingCallees(fn: FunctionFact): FunctionFact[] {
    const { calls, products, reach } = this.program;
    const all = new Set([...this.localCallees(fn), ...calls.callees(fn)]);
    return [...all].filter((callee) => !isDeviceOnly(callee) && !products.isVendored(callee.file) && reach.gpu(callee));
  }

  /** Those that share their name with a method of the standard library too. */
  private localCallees(fn: FunctionFact): FunctionFact[] {
    const { calls, reach, sources } = this.program;
    return [...sources.words(fn).called]
      .flatMap((word) => calls.local(fn.file, word))
      .filter((callee) => callee !== fn && reach.gpuNearby(callee));
  }

  private read(text: string, given: readonly string[], depth: number, isMethod = true): Set<Lane> {
    const { apis } = this.program;
    const { types, values, fields } = this.program.shared(Carriers).names();
    const mentions = [...text.matchAll(MENTION)];
    const streams = mentions.filter(
      ([, before = "", name = "", bracket]) =>
        given.includes(name) ||
        values.has(name) ||
        (fields.has(name) && !bracket?.startsWith("(") && (before !== "" || isMethod)) ||
        (isStreamLike(name) &&
          !types.has(name) &&
          !/^(cu|cuda|hip)[A-Z]|^CU_|[SG]etStream$/.test(name) &&
          !apis.row(name)),
    );
    const namesStream = (from: number, until: string): boolean => {
      const end = text.indexOf(until, from);
      return streams.some(({ index }) => index > from && (end < 0 || index < end));
    };
    const lanes = new Set<Lane>();
    for (const { 0: whole, 1: before = "", 2: name = "", 3: bracket, index } of mentions) {
      const step = whole === "<<<" ? "launch" : bracket === undefined ? undefined : this.stepOf(before, name);
      if (step === "default" || (step && !namesStream(index, step === "launch" ? ">>>" : ";"))) lanes.add(DEFAULT);
      if (depth > 0 && this.macros(name).length > 0) for (const lane of this.ofMacro(name, depth - 1)) lanes.add(lane);
    }
    const spellings = new Map<Lane, string>();
    for (const { 1: before = "", 2: name = "", 3: bracket = "" } of streams) {
      const spelling = before.replace(/^this->|^(\w+::)+/, "") + name + bracket;
      // A local that is set from another stream is that stream.
      const copies = [...text.matchAll(new RegExp(`[^.>\\w]${name}\\s*=[^=]`, "g"))];
      if (spelling === name && copies.length > 0 && copies.every(({ index }) => namesStream(index + 1, ";"))) continue;
      if (given.includes(spelling)) continue;
      const lane = TORCH_FUNCTIONS.get(name) === "current" ? CURRENT : name;
      const picks = bracket.startsWith("[") || (bracket === "(" && LOOP.test(text));
      lanes.add(picks || (spellings.get(lane) ?? spelling) !== spelling ? SEVERAL : lane);
      spellings.set(lane, spelling);
    }
    return lanes;
  }

  /** Whether a call enqueues work on the stream that it is given, or always on the default stream. */
  private stepOf(before: string, name: string): "given" | "default" | undefined {
    const { apis } = this.program;
    const row = apis.row(name);
    if (row?.does === "create-handle" || (row?.does === "copy" && row.stream === undefined)) return "default";
    const takesStream = row
      ? row.does === "launch" ||
        (row.does === "configure"
          ? row.setting === "stream"
          : "stream" in row && row.stream !== undefined && row.does !== "record")
      : ALGORITHM_SCOPES.some((scope) => before.includes(`${scope}::`))
        ? THRUST.has(name) || /Device|rocprim/.test(before)
        : this.program.shared(Carriers).names().takers.has(name) ||
          this.macros(name).some(({ params }) => params?.some(isStreamLike));
    return takesStream ? "given" : undefined;
  }
}

function isStreamLike(name: string): boolean {
  return SOUNDS_LIKE_STREAM.test(name);
}

function isMixed(lanes: ReadonlySet<Lane>): boolean {
  return lanes.size > 1 || lanes.has(DEFAULT) || lanes.has(SEVERAL);
}
