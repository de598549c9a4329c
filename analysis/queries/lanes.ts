/** Which functions may work on two streams, by their text and their callees'. Most have one, and need no flow. */
import { THRUST_MEMORY, TORCH_SCOPE } from "../apis/classes";
import type { FunctionFact } from "../facts/outline";
import { MAX_MIXED_CALLEES, MAX_STREAM_CALLEES, MAX_STREAM_DEPTH } from "../limits";
import { isDeviceOnly } from "../program/calls";
import { auxiliaryPart, isTest } from "../program/folders";
import type { Program } from "../program/program";
import { Carriers } from "./carriers";
import { CURRENT, DEFAULT, LaneReader, SEVERAL, type Lane } from "./lane-reader";

type LanesOf = (fn: FunctionFact) => ReadonlySet<Lane>;

export class Lanes {
  private readonly reader: LaneReader;
  /** A function's own lanes, and those that its callees bring along. */
  private readonly brought: LanesOf;
  private readonly workingCallees: (fn: FunctionFact) => readonly FunctionFact[];

  /** `asksCallers` is true of a function whose work is unordered, unless its callers pass the right streams. */
  constructor(
    private readonly program: Program,
    asksCallers: (fn: FunctionFact) => boolean,
  ) {
    const { calls, memory, products, reach } = program;
    const reader = (this.reader = new LaneReader(program));
    this.workingCallees = memory.remember((fn: FunctionFact) =>
      [...new Set([...this.localCallees(fn), ...calls.callees(fn)])].filter(
        (callee) => !isDeviceOnly(callee) && !products.isVendored(callee.file) && reach.gpu(callee),
      ),
    );
    const down = (depth: number): LanesOf => {
      if (depth === 0) return reader.of;
      const below = down(depth - 1);
      const of = (callee: FunctionFact): Lane[] => {
        const own = depth === MAX_STREAM_DEPTH ? [...reader.of(callee)] : [];
        // Further down, another name is nearly always the same stream.
        if (reader.streamParameters(callee).length === 0)
          return depth < MAX_STREAM_DEPTH
            ? [...reader.of(callee)].filter((lane) => lane === DEFAULT)
            : [...own, ...[...below(callee)].filter((lane) => lane === DEFAULT)];
        // A callee that is given a stream answers for what happens below it.
        const asks = below(callee).size > 0 && this.isModest(callee) && asksCallers(callee);
        return asks ? [SEVERAL] : own.filter((lane) => lane === DEFAULT);
      };
      return memory.remember((fn: FunctionFact) => {
        const lanes = new Set(reader.of(fn));
        for (const callee of lanes.has(DEFAULT) ? [] : this.workingCallees(fn))
          if (!lanes.has(DEFAULT)) for (const lane of of(callee)) lanes.add(lane);
        return lanes;
      });
    };
    this.brought = down(MAX_STREAM_DEPTH);
  }

  /** Whether a function has a stream in reach, and may also work on another one. */
  mayMix(fn: FunctionFact): boolean {
    const works = (): boolean => this.program.reach.gpuNearby(fn) || this.workingCallees(fn).length > 0;
    const { types } = this.program.shared(Carriers).names();
    const own = [...this.reader.of(fn), ...this.givenTo(fn)];
    const names =
      own.some((lane) => lane !== DEFAULT) || [...this.program.sources.words(fn).all].some((word) => types.has(word));
    if (!names)
      return (
        fn.name.replace("~", "") !== fn.scope.at(-1) &&
        (this.mixesThroughObjects(fn) || this.switchesDevice(fn)) &&
        works()
      );
    if (isMixed(own) && this.isDriver(fn)) return works() && this.isModest(fn);
    // A default-stream step beside a stream parameter is the commonest fault, however much the function calls.
    const strays = this.reader.of(fn).has(DEFAULT) && this.reader.streamParameters(fn).length > 0;
    if (isMixed(own)) return works() && (strays || this.isModest(fn, MAX_MIXED_CALLEES));
    return !isTest(fn.file) && works() && this.isModest(fn) && isMixed([...own, ...this.brought(fn)]);
  }

  private givenTo(fn: FunctionFact): Lane[] {
    const { all } = this.program.sources.words(fn);
    const isTorch = (word: string): boolean => TORCH_SCOPE.test(word);
    const hasTensors =
      fn.params.some(({ type }) => type.scope.some(isTorch)) ||
      all.has("data_ptr") ||
      (all.has("Tensor") && [...all].some(isTorch));
    // The host reaches an element of Thrust's vector through the default stream.
    const hasVector = all.has("device_vector") || fn.params.some(({ type }) => THRUST_MEMORY.test(type.name));
    return [
      ...this.reader.streamParameters(fn).map((name) => `<${name}>`),
      ...(hasTensors ? [CURRENT] : []),
      ...(hasVector ? [DEFAULT] : []),
    ];
  }

  /** For a function that names no stream, but has an object or a helper with one. */
  private mixesThroughObjects(fn: FunctionFact): boolean {
    const { program, reader } = this;
    const { carriers } = program.shared(Carriers).names();
    const given = fn.params.filter(({ type }) => carriers.has(type.name)).length;
    const makes = [...program.sources.words(fn).all].some(
      (word) => carriers.has(word) && new RegExp(`\\b${word}\\s+\\w+\\s*[,;({]`).test(program.bodyText(fn)),
    );
    const hasOwn = (callee: FunctionFact): boolean =>
      reader.streamParameters(callee).length === 0 && [...reader.of(callee)].some((lane) => lane !== DEFAULT);
    if (given === 0 && !makes && !carriers.has(fn.scope.at(-1) ?? "") && !this.localCallees(fn).some(hasOwn))
      return false;
    const lanes = [fn, ...this.workingCallees(fn)].flatMap((each) => [...reader.of(each)]);
    if (given > 0 && lanes.includes(DEFAULT) && !this.isDriver(fn)) return this.isModest(fn, MAX_MIXED_CALLEES);
    // Each of two objects has a stream of its own, under one name.
    return (isMixed(lanes) || (lanes.length > 0 && (given > 1 || makes))) && this.isModest(fn);
  }

  /** Each GPU has a default stream of its own. */
  private switchesDevice(fn: FunctionFact): boolean {
    const { program } = this;
    const selects = [...program.sources.words(fn).all].filter((word) => program.apis.row(word)?.does === "set-device");
    return this.reader.of(fn).size > 0 && selects.some((word) => program.bodyText(fn).split(word).length !== 2);
  }

  /** A program's or a test's top function, which reaches most of a project. */
  private isDriver(fn: FunctionFact): boolean {
    return this.program.entries.isMain(fn) || auxiliaryPart(fn.file) !== undefined;
  }

  private isModest(fn: FunctionFact, most = MAX_STREAM_CALLEES): boolean {
    const reached = new Set([fn]);
    for (const each of reached) {
      for (const callee of this.workingCallees(each)) reached.add(callee);
      if (reached.size > most) return false;
    }
    return true;
  }

  /** Those that share their name with a method of the standard library too. */
  private localCallees(fn: FunctionFact): FunctionFact[] {
    const { calls, reach, sources } = this.program;
    return [...sources.words(fn).called]
      .flatMap((word) => calls.local(fn.file, word))
      .filter((callee) => callee !== fn && reach.gpuNearby(callee));
  }
}

function isMixed(lanes: readonly Lane[]): boolean {
  return lanes.some((lane) => lane !== lanes[0] || lane === DEFAULT || lane === SEVERAL);
}
