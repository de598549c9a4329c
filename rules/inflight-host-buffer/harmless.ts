/** Tells from a function's text that its copies leave no host buffer in flight, which saves lowering it. */
import { directionNamed } from "../../analysis/apis/gpu";
import type { FunctionFact } from "../../analysis/facts/outline";
import type { Program } from "../../analysis/program/program";
import { lex } from "../../analysis/syntax/lexer";
import { Run } from "../../analysis/syntax/run";
import { isMacroLike, spell } from "../../analysis/syntax/token";

interface Written {
  readonly args: readonly string[];
  /** Where the next statement starts, if the call is a whole one, bare or in a check. */
  readonly next: number | undefined;
}

/** Each asynchronous copy stays on the device, is staged, or has only other copies before a wait for its stream. */
export function copiesAreHarmless(program: Program, fn: FunctionFact, copies: ReadonlySet<string>): boolean {
  const { bodyAt } = fn;
  if (!bodyAt || bodyAt.macro) return false;
  const run = new Run(fn.file, lex(program.spelling(bodyAt)));
  const places = run.tokens.flatMap(({ text }, at) => (copies.has(text) ? [at] : []));
  const hidden = [...program.sources.words(fn).all].some(
    (word) => copies.has(word) && !places.some((at) => run.text(at) === word),
  );
  return (
    !hidden &&
    places.every((at) => staysOnDevice(run, at) || uploadsOwnVector(run, at) || isWaitedFor(program, run, at))
  );
}

/** Tells `queue.memcpy(a, b, n)` from the C library's function and from `array.copy()`. A macro may hide the form. */
export function mayCopyOnQueue(program: Program, fn: FunctionFact, names: readonly string[]): boolean {
  const { bodyAt, file } = fn;
  if (!names.some((name) => program.sources.words(fn).called.has(name))) return false;
  const run = new Run(file, lex(bodyAt ? program.spelling(bodyAt.macro ?? bodyAt) : ""));
  const places = run.tokens.flatMap(({ text }, at) => (names.includes(text) ? [at] : []));
  const isCommand = (at: number): boolean => {
    if (!/^(\.|->|template)$/.test(run.text(at - 1))) return false;
    const open = run.text(at + 1) === "<" ? run.closingAngle(at + 1, run.length) + 1 : at + 1;
    const { args } = written(run, open - 1);
    return run.text(open) !== "(" || args.length >= 3 || args.some((arg) => arg.endsWith("...") || isMacroLike(arg));
  };
  return places.length === 0 || places.some(isCommand);
}

function written(run: Run, name: number): Written {
  const close = run.partner(name + 1);
  const args = run.split(name + 2, close).map((part) => spell(run.joined(...part)).replace(/\b\w+::/g, ""));
  const end = run.text(close + 1) === ")" ? close + 2 : close + 1;
  return { args, next: run.text(end) === ";" ? end + 1 : undefined };
}

function staysOnDevice(run: Run, copy: number): boolean {
  return written(run, copy).args.some((arg) => directionNamed(arg) === "on-device");
}

/** A vector with the default allocator is pageable. If it is registered, the search from that call finds the copy. */
function uploadsOwnVector(run: Run, copy: number): boolean {
  const { args } = written(run, copy);
  const name = /^&?(\w+)(\.data\(\)|\[0\]|\.front\(\))$/.exec(args[1] ?? "")?.[1];
  if (name === undefined || !args.some((arg) => directionNamed(arg) === "to-device")) return false;
  return new RegExp(`[;{}](std::)?vector<[\\w: ]+>${name}[;({]`).test(spell(run.tokens.slice(0, copy)));
}

function isWaitedFor({ apis }: Program, run: Run, copy: number): boolean {
  let stream: string | undefined;
  for (let at: number | undefined = copy; at !== undefined;) {
    if (!apis.row(run.text(at)) && (isMacroLike(run.text(at)) || /check/i.test(run.text(at)))) at += 2;
    const row = run.text(at + 1) === "(" ? apis.row(run.text(at)) : undefined;
    const { args, next } = written(run, at);
    if (row?.does === "wait") return row.on === "stream" && stream !== undefined && args[row.target] === stream;
    if (row?.does !== "copy") return row?.does === "wait-device";
    if (at === copy) stream = args[row.stream ?? -1];
    at = next;
  }
  return false;
}
