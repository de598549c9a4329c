/** Every place where a name is typed, so that a fix can show that it has dealt with each. */
import type { Declared } from "../../../analysis/facts/outline";
import type { Range } from "../../../analysis/facts/span";
import type { Program } from "../../../analysis/program/program";
import { lex } from "../../../analysis/syntax/lexer";
import type { Token } from "../../../analysis/syntax/token";

export interface Occurrence extends Range {
  /** The token before it. */
  readonly after: string;
}

const MOST_TOKENS_KEPT = 100_000;

export class Occurrences {
  private readonly tokens: (file: string) => readonly Token[];

  constructor(private readonly program: Program) {
    this.tokens = program.memory.rememberSome(
      (file: string) => lex(program.sources.text(file) ?? ""),
      ({ length }) => length,
      MOST_TOKENS_KEPT,
    );
  }

  /** In comments and strings there are none; in macros and in dead `#if` arms there are. */
  in(file: string, name: string): Occurrence[] {
    const found: Occurrence[] = [];
    this.tokens(file).forEach(({ text, start, end }, index, tokens) => {
      if (text === name) found.push({ file, start, end, after: tokens[index - 1]?.text ?? "" });
    });
    return found;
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
