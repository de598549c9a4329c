/** Changes the arguments of a call that is written out, as opposed to one in a macro's body. */
import type { Call, Expr } from "../../analysis/facts/code";
import type { Program } from "../../analysis/program/program";
import type { Edit } from "../rule";
import { demand } from "./demand";

/** `0`, `nullptr`, a name, or a cast of one: nothing is lost with it. */
export function isPlain(expr: Expr): boolean {
  return expr.kind === "cast" ? isPlain(expr.operand) : expr.kind === "literal" || expr.kind === "name";
}

export function replaceArgument(call: Call, arg: Expr, text: string): Edit {
  const { file, start, end } = arg.at;
  demand(!call.at.macro && call.at.start < start && end < call.at.end, "the argument is written in the call");
  return { file, start, end, text };
}

export function appendArguments(program: Program, call: Call, added: readonly string[]): Edit {
  const closing = /[ \t]*\)$/.exec(program.spelling(call.at));
  demand(!call.at.macro && closing, "the call is written out");
  const offset = call.at.start + closing.index;
  const text = `${call.args.length > 0 ? ", " : ""}${added.join(", ")}`;
  return { file: call.at.file, start: offset, end: offset, text };
}

/** Sets the argument at a position. `defaults` has what to write for those before it that the call leaves out. */
export function setArgument(
  program: Program,
  call: Call,
  position: number,
  text: string,
  defaults: (position: number) => string | undefined = (): undefined => undefined,
): Edit {
  const old = call.args[position];
  demand(!old || isPlain(old), "the argument does nothing");
  if (old) return replaceArgument(call, old, text);
  const missing = Array.from({ length: position - call.args.length }, (_, index) => defaults(call.args.length + index));
  demand(
    missing.every((each) => each !== undefined),
    "the arguments before it are known",
  );
  return appendArguments(program, call, [...missing, text]);
}

/** Sets the stream of `kernel<<<grid, block>>>(…)`. */
export function setLaunchStream(program: Program, call: Call, stream: string): Edit {
  const { launch = [], at } = call;
  const [last, old] = [launch.at(-1), launch[3]];
  demand(last && launch.length > 1 && !at.macro && (!old || isPlain(old)), "the configuration is written out");
  if (old) return replaceArgument(call, old, stream);
  const rest = /^[\s)]*?(?=\s*>\s*>\s*>)/.exec(program.spelling({ file: at.file, start: last.at.end, end: at.end }));
  demand(rest && !(last.at.macro && launch.at(-2)?.at.start === last.at.start), "the configuration ends here");
  const offset = last.at.end + rest[0].length;
  return { file: at.file, start: offset, end: offset, text: `${launch.length === 2 ? ", 0" : ""}, ${stream}` };
}
