/** CMake's syntax: commands with their arguments, nested into blocks. */
import type { Range } from "../../facts/span";

export interface Argument {
  readonly text: string;
  readonly quoting: "none" | "quotes" | "brackets";
}

export interface Command {
  /** In lower case. */
  readonly name: string;
  readonly args: readonly Argument[];
  readonly at: Range;
  /** The commands up to the matching `end…`, `elseif` or `else`. */
  readonly body: Command[];
  /** The `elseif` or `else` that follows. */
  next?: Command;
}

const BLOCKS = new Set(["if", "foreach", "while", "function", "macro"]);

export function parseCMake(text: string, file: string): Command[] {
  const top: Command[] = [];
  const open: Command[] = [];
  for (const command of commandsOf(text, file)) {
    const parent = open.at(-1);
    if (command.name.startsWith("end") && BLOCKS.has(command.name.slice(3))) open.pop();
    else if (parent && (command.name === "else" || command.name === "elseif")) {
      open[open.length - 1] = parent.next = command;
    } else {
      (parent?.body ?? top).push(command);
      if (BLOCKS.has(command.name)) open.push(command);
    }
  }
  return top;
}

function* commandsOf(text: string, file: string): Generator<Command> {
  const token = /#?\[=*\[|#[^\n]*|[()"]|[^\s()#"]+/g;
  let args: Argument[] = [];
  let [name, start, depth, previousEnd] = ["", 0, 0, -1];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [word] = match;
    let argument: Argument | undefined = { text: word, quoting: "none" };
    if (/^#?\[=*\[$/.test(word)) {
      const closer = word.replace("#", "").replaceAll("[", "]");
      const found = text.indexOf(closer, token.lastIndex);
      const end = found < 0 ? text.length : found;
      argument = word.startsWith("#") ? undefined : { text: text.slice(token.lastIndex, end), quoting: "brackets" };
      token.lastIndex = end + closer.length;
    } else if (word === '"' && !(match.index === previousEnd && text[match.index - 1] === "\\")) {
      let end = token.lastIndex;
      while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
      argument = { text: text.slice(token.lastIndex, end), quoting: "quotes" };
      token.lastIndex = end + 1;
    }
    if (!argument || (word.startsWith("#") && argument.quoting === "none")) continue;
    const last = args.at(-1);
    if (word === "(" && depth++ === 0) args = [];
    else if (word === ")" && depth > 0 && --depth === 0) {
      yield { name: name.toLowerCase(), args, at: { file, start, end: start + name.length }, body: [] };
    } else if (depth === 0) [name, start] = [word, match.index];
    else if (last?.quoting === "none" && match.index === previousEnd && word !== "(" && word !== ")") {
      // -DNAME="value" is one argument, quotes included.
      args[args.length - 1] = { text: last.text + text.slice(match.index, token.lastIndex), quoting: "none" };
    } else args.push(argument);
    previousEnd = word === "(" || word === ")" ? -1 : token.lastIndex;
  }
}
