/** The `models` entry to start from, for a call that cannot be seen into. It is a guess from the name and the arguments. */
import { EVENT_TYPE, NEVER_WAITS, STREAM_TYPE } from "../../apis/gpu";
import { ARITHMETIC_TYPE } from "../../apis/host";
import type { NodeOf } from "../../flow/graph";
import { paths, type Value } from "../../flow/values";
import type { Model } from "../../settings";
import type { Scene } from "../scene";
import { Symbols } from "../staging/symbols";

/** Nothing unless the call is given a stream, an event or a symbol. */
export function modelFor({ program }: Scene, { effect }: NodeOf<"call">): Model | undefined {
  const { name, args, callee, cut } = effect;
  if (cut || callee?.bodyAt || !/^\w+$/.test(name) || program.apis.row(name) || NEVER_WAITS.test(name))
    return undefined;
  const positions = (test: (arg: Value) => boolean): number[] => args.flatMap((arg, at) => (test(arg) ? at + 1 : []));
  const hasType = (pattern: RegExp) => (arg: Value) =>
    arg.type !== undefined && (pattern.test(arg.type.type.name) || pattern.test(program.types.resolve(arg.type).name));
  const isNumber = (arg: Value): boolean =>
    hasType(ARITHMETIC_TYPE)(arg) && arg.type?.type.pointers === 0 && !arg.type.type.array;
  const [stream] = positions(hasType(STREAM_TYPE));
  const [event] = positions(hasType(EVENT_TYPE));
  const [symbol] = positions((arg) => program.shared(Symbols).symbolOf(arg) !== undefined);
  const [kernel] = positions(({ kind }) => kind === "functions");
  const [first, second] = positions((arg) => paths(arg).length > 0 && !isNumber(arg)).filter(
    (position) => ![stream, event, symbol].includes(position),
  );
  if (symbol) return { name, effect: "copy-to-symbol", symbol, source: first ?? (symbol === 1 ? 2 : 1), stream };
  if (event) return { name, effect: /wait|sync/i.test(name) ? "wait-event" : "record-event", event, stream };
  if (!stream) return undefined;
  if (kernel) return { name, effect: "launch", kernel, stream };
  if (!first || /wait|(?<!a)sync/i.test(name)) return { name, effect: "wait-stream", stream };
  if (second) return { name, effect: "copy-async", target: first, source: second, stream };
  return { name, effect: "launch", kernel: first, stream };
}
