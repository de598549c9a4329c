/** Every place where a name is typed, so that a fix can show that it has dealt with each. */
import type { Declared } from "../../../analysis/facts/outline";
import type { Range } from "../../../analysis/facts/span";
import type { Program } from "../../../analysis/program/program";
import { Lexer } from "../../../analysis/syntax/lexer";

export interface Occurrence extends Range {
  /** The token before it. */
  readonly after: string;
}

export class Occurrences {
  /** In comments and strings there are none; in macros and in dead `#if` arms there are. */
  readonly in: (file: string, name: string) => readonly Occurrence[];

  constructor(private readonly program: Program) {
    this.in = program.memory.rememberPairs((file: string, name: string) => {
      const text = program.sources.text(file) ?? "";
      const found: Occurrence[] = [];
      const lexer = new Lexer(text, 0, text.length);
      const last = /\w\\/.test(text) ? text.length : text.lastIndexOf(name);
      for (let after = "", token; lexer.at <= last && (token = lexer.next()); after = token.text)
        if (token.text === name) found.push({ file, start: token.start, end: token.end, after });
      return found;
    });
  }

  /** The files that may mean a declaration by its name: not those of another program, which has its own. */
  filesFor(kind: "function" | "variable", fact: Declared): string[] {
    const { sources, names } = this.program;
    const linked = (file: string): boolean =>
      sources.visibleFrom(file).has(fact.file) || sources.visibleFrom(fact.file).has(file);
    const declares = (file: string): boolean => {
      const functions = kind === "function" ? names.inFile(kind, fact.name, file) : [];
      const variables = kind === "variable" ? names.inFile(kind, fact.name, file) : [];
      return functions.some(({ bodyAt }) => !bodyAt) || variables.some((it) => it.specifiers.includes("extern"));
    };
    const mentioning = sources.filesMentioning(fact.name);
    const hasOwn = (file: string): boolean =>
      kind === "function" && names.inFile(kind, fact.name, file).some(({ bodyAt }) => bodyAt);
    const homes = fact.internal ? [] : mentioning.filter((file) => !hasOwn(file) && declares(file));
    const together = (file: string): boolean =>
      sources.includers(file).some((includer) => sources.visibleFrom(includer).has(fact.file));
    return mentioning.filter(
      (file) => linked(file) || together(file) || homes.some((home) => sources.visibleFrom(file).has(home)),
    );
  }
}
