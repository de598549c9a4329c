/** The calls that a Cython file makes, and whether it holds the GIL at each. Blocks are told by indentation. */
import type { Range } from "../facts/span";

export interface CythonCall {
  readonly name: string;
  readonly at: Range;
  readonly holdsGil: boolean;
}

const NOT_CODE = /"""[^]*?"""|'''[^]*?'''|#.*/g;
/** A line with its continuations inside brackets, two levels deep. */
const STATEMENT = /^([ \t]*)(\S(?:[^\n(]|\((?:[^()]|\([^()]*\))*\)|\()*)/gm;
const CALL = /\b(\w+)\s*(?:\[[\w, ]*\])?\(/g;
const RENAMED = /\b(\w+)\s+"(?:[\w:]*::)?(\w+)"\s*\(/g;

/** A declaration in one file may give a function the name that another calls it by. */
export function cythonCalls(files: readonly { readonly file: string; readonly text: string }[]): CythonCall[] {
  const codes = files.map(({ text }) => text.replace(NOT_CODE, (skipped) => skipped.replace(/[^\n]/g, " ")));
  const renamed = new Map([...codes.join("\n").matchAll(RENAMED)].map(([, local, name]) => [local, name]));
  return files
    .flatMap(({ file }, index) => callsIn(file, codes[index] ?? ""))
    .map((call) => ({ ...call, name: renamed.get(call.name) ?? call.name }));
}

function callsIn(file: string, code: string): CythonCall[] {
  const calls: CythonCall[] = [];
  const blocks: { readonly indent: number; readonly state: State }[] = [];
  for (const { 1: margin = "", 2: statement = "", index } of code.matchAll(STATEMENT)) {
    while ((blocks.at(-1)?.indent ?? -1) >= margin.length) blocks.pop();
    const state = stateIn(statement, blocks.at(-1)?.state ?? "held");
    blocks.push({ indent: margin.length, state });
    if (state === "declaring") continue;
    for (const { 1: name = "", index: offset } of statement.matchAll(CALL)) {
      const start = index + margin.length + offset;
      calls.push({
        name,
        at: { file, start, end: start + name.length },
        holdsGil: state === "held",
      });
    }
  }
  return calls;
}

type State = "declaring" | "held" | "released";

/** `nogil` on an external declaration only allows a call without the GIL, and releases nothing. */
function stateIn(statement: string, outer: State): State {
  if (outer === "declaring" || /^cdef\s+extern\b/.test(statement)) return "declaring";
  if (/^with\s+gil\b/.test(statement)) return "held";
  return /\bnogil\b(?!\s*[=(]\s*False)/.test(statement) ? "released" : outer;
}
