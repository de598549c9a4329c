/**
 * The streams that a function's text names, beside its parameters. It errs towards too many: a step whose stream has
 * no telling name counts as one on the default stream.
 */
import { ALGORITHM_SCOPES, THRUST } from "../apis/algorithms";
import { OWNING_STREAM_CLASS, TORCH_FUNCTIONS } from "../apis/classes";
import type { Row } from "../apis/rows";
import type { FunctionFact, MacroFact } from "../facts/outline";
import { libraryWithoutStreams } from "../flow/handles";
import { MAX_STREAM_DEPTH } from "../limits";
import type { Program } from "../program/program";
import { Carriers, isUntypedStream } from "./carriers";

/** A stream's last name, or one of the three below. */
export type Lane = string;

export const DEFAULT = "<default>";
export const SEVERAL = "<several>";
export const CURRENT = "<current>";

/** A launch, or a name with the objects before it and the bracket after it. */
const MENTION = /<<<|\b((?:\w+(?:\[[^\]]*\]|\(\))?(?:\.|->|::)){0,6})(\w+)\s*(\[[^\]]*\]|\(\)|\(|<(?!<))?/g;
/** As in `<< <` and `( )`. */
const BETWEEN_BRACKETS = /(?<=[(<>])\s+(?=[)<>])/g;
const SOUNDS_LIKE_STREAM = /(?<!^[io]|^io|string|^[io]?f|bit)stream/i;
const IS_ABOUT_STREAMS =
  /^(cu|cuda|hip)_?stream(?!_?per_?thread|_?legacy|$)|getstream\w|num|max|count|idx?$|priority|capture|(set|_on|multi|up|down|sync)_?stream/i;
/** `stream.value()` is `stream`. */
const UNWRAPPING = /(stream\w*(?:\(\))?)(?:\.|->)(?:stream|value|get|view|unwrap)\(\)/gi;
const LOOP = /\b(for|while)\s*\(/;
const ZERO_ARGUMENT = /[(,]\s*(0|nullptr|NULL|\{\})\s*[,)]/;

interface Text {
  readonly code: string;
  /** The parameters that are streams. */
  readonly given: readonly string[];
  /** A field needs no object before it. */
  readonly inClass: boolean;
}

export class LaneReader {
  readonly of: (fn: FunctionFact) => ReadonlySet<Lane>;
  private readonly macros: (word: string) => readonly MacroFact[];
  private readonly ofMacro: (word: string, depth: number) => readonly Lane[];

  constructor(private readonly program: Program) {
    const { memory, sources } = program;
    this.macros = memory.remember((word: string) =>
      sources
        .filesDefining("macro", word)
        .flatMap((file) => sources.directives(file).macros.filter(({ name }) => name === word)),
    );
    this.ofMacro = memory.rememberPairs((word: string, depth: number) =>
      this.macros(word).flatMap(({ body, params = [] }) => [
        ...this.read({ code: body, given: params.filter(isStreamLike), inClass: true }, depth),
      ]),
    );
    this.of = memory.remember((fn: FunctionFact) =>
      this.read(
        { code: program.bodyText(fn), given: this.streamParameters(fn), inClass: fn.scope.length > 0 },
        MAX_STREAM_DEPTH,
      ),
    );
  }

  streamParameters({ params }: FunctionFact): string[] {
    const { types } = this.program.shared(Carriers).names();
    return params
      .filter(({ name, type }) => name !== "" && (types.has(type.name) || isUntypedStream(name, type)))
      .map(({ name }) => name);
  }

  /** `depth` is how many macros deep it may go. */
  private read(text: Text, depth: number): Set<Lane> {
    const { given } = text;
    const code = text.code.replace(BETWEEN_BRACKETS, "").replace(UNWRAPPING, "$1");
    const mentions = [...code.matchAll(MENTION)];
    const streams = mentions.filter((mention) => this.isStream(text, mention));
    const endOf = (from: number, mark: string): number =>
      code.includes(mark, from) ? code.indexOf(mark, from) : code.length;
    const namesStream = (from: number, end = endOf(from, ";")): boolean =>
      streams.some(({ index }) => index > from && index < end);
    const lanes = new Set<Lane>();
    for (const { 0: whole, 1: before = "", 2: name = "", 3: bracket, index } of mentions) {
      if (depth > 0 && this.macros(name).length > 0)
        for (const lane of this.ofMacro(name, depth - 1)) if (!given.includes(lane)) lanes.add(lane);
      if (name === OWNING_STREAM_CLASS) lanes.add(SEVERAL);
      const step = whole === "<<<" ? "may-omit" : bracket && this.stepOf(before, name, code);
      if (!step) continue;
      const end = endOf(index, whole === "<<<" ? ">>>" : ";");
      if (step !== "default" && namesStream(index, end)) continue;
      if (step === "creates") lanes.add(SEVERAL);
      else if (step !== "must-pass" || ZERO_ARGUMENT.test(code.slice(index, end))) lanes.add(DEFAULT);
    }
    const spellings = new Map<Lane, string>();
    const isCopy = (name: string): boolean => {
      const stores = mentions.filter(
        ({ 0: whole, index }) =>
          whole.trim() === name && /^=[^=]/.test(code.slice(index + whole.length, index + whole.length + 2)),
      );
      return stores.length > 0 && stores.every(({ index }) => namesStream(index));
    };
    for (const { 1: before = "", 2: name = "", 3: bracket = "" } of streams) {
      const spelling = before.replace(/^this->|^(\w+::)+/, "") + name + bracket;
      if (given.includes(spelling) || (spelling === name && isCopy(name))) continue;
      const lane = TORCH_FUNCTIONS.get(name) === "current" ? CURRENT : name;
      const picks = bracket.startsWith("[") || (bracket === "(" && LOOP.test(code));
      lanes.add(picks || (spellings.get(lane) ?? spelling) !== spelling ? SEVERAL : lane);
      spellings.set(lane, spelling);
    }
    return lanes;
  }

  private isStream({ given, inClass }: Text, [, before = "", name = "", bracket = ""]: RegExpExecArray): boolean {
    const { types, values, fields } = this.program.shared(Carriers).names();
    if (given.includes(name) || values.has(name)) return true;
    if (fields.has(name) && !bracket.startsWith("(") && (before !== "" || inClass)) return true;
    return isStreamLike(name) && !types.has(name) && !IS_ABOUT_STREAMS.test(name) && !this.program.apis.row(name);
  }

  /** How a call comes by its stream. */
  private stepOf(
    before: string,
    name: string,
    code: string,
  ): "default" | "may-omit" | "must-pass" | "creates" | undefined {
    const row = this.program.apis.row(name);
    if (row?.does === "create") return row.what === "stream" ? "creates" : undefined;
    if (row?.does === "create-handle") return "creates";
    if (row?.does === "copy" && row.stream === undefined) return "default";
    if (row?.does === "launch" && row.config !== undefined)
      return /launchConfig/i.test(code) && !/[.>]h?stream\s*=\s*[a-z_]/i.test(code) ? "default" : undefined;
    if (row?.does === "work" && row.handle !== undefined && libraryWithoutStreams(this.program, name)) return "default";
    if (row) return takesStream(row) ? "may-omit" : undefined;
    if (ALGORITHM_SCOPES.some((scope) => before.includes(`${scope}::`)))
      return THRUST.has(name) || /Device|rocprim/.test(before) ? "may-omit" : undefined;
    const hasDefault = this.program.shared(Carriers).names().takers.get(name);
    if (hasDefault !== undefined) return hasDefault ? "may-omit" : "must-pass";
    return this.macros(name).some(({ params }) => params?.some(isStreamLike)) ? "must-pass" : undefined;
  }
}

function takesStream(row: Row): boolean {
  if (row.does === "configure") return row.setting === "stream";
  return row.does === "launch" || row.does === "copy" || (row.does === "work" && row.stream !== undefined);
}

function isStreamLike(name: string): boolean {
  return SOUNDS_LIKE_STREAM.test(name);
}
