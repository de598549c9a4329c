/** Makes a mutant's text. Every operation keeps the line numbers, so that findings can be compared by line. */
export interface Edit {
  /** A key of `OPERATIONS`. */
  readonly operation: string;
  readonly path: string;
  /** Lines count from 1. */
  readonly line: number;
  /** For `delete`: where a statement of several lines ends. */
  readonly lastLine?: number;
  /** For `move`: the line in front of which the declaration goes. */
  readonly to?: number;
}

type Operation = (before: string, rest: string, edit: Edit) => string;

function lineBreaks(text: string): string {
  return text.replace(/[^\n]/g, "");
}

/** Applies the first pattern that matches within the edit's line. */
function rewrite(...choices: readonly (readonly [RegExp, string])[]): Operation {
  return (before, rest) =>
    before +
    rest.replace(/^.*/, (line) => {
      const choice = choices.find(([pattern]) => pattern.test(line));
      return choice ? line.replace(...choice) : line;
    });
}

function splitAtLine(text: string, line: number): [string, string] {
  const lines = text.split(/(?<=\n)/);
  return [lines.slice(0, line - 1).join(""), lines.slice(line - 1).join("")];
}

const OPERATIONS: Readonly<Record<string, Operation>> = {
  /** Leaves an empty statement. Lines that are not a whole statement are left alone. */
  delete(before, rest, { line, lastLine = line }) {
    const [statement, after] = splitAtLine(rest, lastLine - line + 2);
    const whole = /;\s*(\/\/.*\s*)?$/.test(statement) && statement.split("(").length === statement.split(")").length;
    return whole ? `${before};${lineBreaks(statement)}${after}` : before + rest;
  },
  /** Puts 0 for the stream at the end of a launch's brackets or of a call. */
  "drop-stream": rewrite([/, [\w.]*stream\w*(>>>|\))/, ", 0$1"]),
  "drop-wait": rewrite([/\.wait\(\)/, ""]),
  /** From system to device, or from device to block. */
  "narrow-scope": rewrite(
    [/\b(atomic[A-Z][A-Za-z]+)_system\b/, "$1"],
    [/\bthread_scope_device\b/, "thread_scope_block"],
    [/\b(atomic[A-Z][A-Za-z]+)\(/, "$1_block("],
  ),
  "make-static": rewrite([/^\s*(extern\s+)?(?=\w)/, "static "]),
  /** A guard takes a static mutex of its own function in place of the shared one. */
  "own-lock": (before, rest) =>
    before +
    rest.replace(
      /^(.*_(?:guard|lock)\b.*?)\([^;]*\);/,
      (statement, guard: string) => `static std::mutex ownMutex; ${guard}(ownMutex);${lineBreaks(statement)}`,
    ),
  /** Moves a declaration up, such as out of its class. */
  move(before, rest, { line, to = line }) {
    const [head, between] = splitAtLine(before, to);
    const [declaration, after] = splitAtLine(rest, 2);
    return between === "" ? before + rest : `${head}${declaration.trim()} ${between}\n${after}`;
  },
  /** Drops the last qualifier on the line, for a name that has moved out of its class. */
  unqualify: rewrite([/\w+::(?!.*::)/, ""]),
};

/** Throws if the edit changes nothing: that would be counted as a miss of the analysis. */
export function mutate(text: string, edit: Edit): string {
  const mutated = OPERATIONS[edit.operation]?.(...splitAtLine(text, edit.line), edit) ?? text;
  if (mutated === text) throw new Error(`${edit.operation} does not apply to ${edit.path}:${edit.line}`);
  return mutated;
}
