/** The workspace's files, read as deeply as each question needs and no deeper. */
import { LimitError } from "../limits";
import type { Settings } from "../settings";
import { blockOf, readBody, readDefaults, readInitialiser } from "../syntax/body";
import type { Surroundings } from "../syntax/code-tokens";
import { Role, hashOf } from "../syntax/keys";
import { lex } from "../syntax/lexer";
import { macroOf } from "../syntax/macro";
import { readChanges, readStores, readWords, storesTo } from "../syntax/mentions";
import { type Deferred, fileOfUnnamed } from "../syntax/outline-facts";
import { outlineOf } from "../syntax/outliner";
import type { CppParser } from "../syntax/parser";
import { DirectiveKind } from "../syntax/scan";
import { uncommented } from "../syntax/uncommented";
import type { Expr, Local } from "./code";
import { Files } from "./files";
import { Includes } from "./includes";
import { Lookups } from "./lookups";
import { MacroTable } from "./macro-table";
import type { Memory } from "./memory";
import type { Declared, Directives, FunctionFact, Outline, VariableFact } from "./outline";
import type { Body, DefinitionKind, Sources, Words } from "./sources";
import type { Skip } from "./span";
import { Steady } from "./steady";

const NO_WORDS: Words = { all: new Set(), called: new Set(), objects: new Set() };
const MOST_CODE_KEPT = 4_000_000;

export class SourceStore implements Sources {
  private readonly steady: Steady;
  private readonly files: Files;
  private readonly includes: Includes;
  private readonly macros: MacroTable;
  private readonly lookups: Lookups;
  private readonly eager: boolean;
  private readonly tokenTexts: (path: string) => ReadonlySet<string>;
  private readonly defaults: (fn: FunctionFact) => readonly Local[] | undefined;
  private readonly deferred = new WeakMap<Declared, Deferred>();

  readonly code: (path: string) => string;
  readonly directives: (path: string) => Directives;
  readonly outline: (path: string) => Outline;
  readonly functionsUsing: (path: string, word: string) => readonly FunctionFact[];
  readonly words: (fn: FunctionFact) => Words;
  readonly changes: (fn: FunctionFact) => ReadonlySet<string>;
  readonly stores: (fn: FunctionFact) => ReadonlyMap<string, ReadonlySet<string>>;
  readonly filesStoringTo: (word: string) => readonly string[];

  readonly body: (fn: FunctionFact) => Body;
  readonly initialiser: (variable: VariableFact) => Expr | undefined;

  /** With `eager`, lookups read every file instead of trusting the scan. Tests compare the two. */
  constructor(
    private readonly memory: Memory,
    parser: CppParser,
    options: { readonly eager?: boolean } = {},
  ) {
    this.eager = options.eager ?? false;
    this.steady = new Steady(memory);
    this.files = new Files(memory);
    this.includes = new Includes(memory, this.steady, this.files);
    this.macros = new MacroTable(memory, this.steady, this.files, this.includes);
    this.lookups = new Lookups(memory, this.steady, this.files, this.includes);
    this.tokenTexts = memory.remember(
      (path: string) => new Set(lex(this.files.layout(path).text).map(({ text }) => text)),
    );

    this.code = memory.rememberSome(
      (path: string) => uncommented(this.files.text(path) ?? ""),
      (code) => code.length,
      MOST_CODE_KEPT,
    );
    this.directives = memory.remember((path: string): Directives => {
      const layout = this.files.layout(path);
      const lines = layout.directives.filter((line) => line.kind === DirectiveKind.define && line.live);
      let macros: Directives["macros"] | undefined;
      return {
        includes: this.includes.of(path),
        guarded: layout.guarded,
        // Some headers have tens of thousands, and most callers want only the includes.
        get macros(): Directives["macros"] {
          return (macros ??= lines.map((line) => macroOf(layout, line)));
        },
      };
    });
    this.outline = memory.remember((file: string): Outline => {
      const layout = this.files.layout(file);
      return outlineOf(layout, this.macros.lookupIn(layout), this.deferred, (reason) => memory.skip({ file, reason }));
    });
    this.words = memory.remember((fn: FunctionFact): Words => this.read(fn, readWords, () => NO_WORDS));
    this.changes = memory.remember((fn: FunctionFact) => this.read(fn, readChanges, () => new Set<string>()));
    this.stores = memory.remember((fn: FunctionFact) =>
      this.read(fn, readStores, () => new Map<string, Set<string>>()),
    );
    this.filesStoringTo = memory.remember((word: string) =>
      this.filesMentioning(word).filter((path) => storesTo(this.files.text(path) ?? "", word)),
    );
    this.defaults = memory.remember((fn: FunctionFact) =>
      this.read(
        fn,
        (deferred, where) => readDefaults(deferred, where, parser),
        () => undefined,
      ),
    );

    this.body = memory.remember((fn: FunctionFact): Body => {
      const at = fn.bodyAt ?? fn.at;
      const { lambda } = fn;
      if (lambda) return (this.outline(fn.file), { params: lambda.params, initialisers: [], block: lambda.body });
      return this.read(
        fn,
        (deferred, where) => readBody(deferred, fn, where, parser),
        (skipped) => ({ params: fn.params, initialisers: [], block: blockOf([], at), skipped }),
      );
    });
    this.initialiser = memory.remember((variable: VariableFact): Expr | undefined =>
      this.read(
        variable,
        (deferred, where): Expr | undefined => readInitialiser(deferred, where, parser),
        () => undefined,
      ),
    );
    const spliced = memory.remember((path: string) => /\\(?<=\w\\)[ \t]*[\r\n]+\w/.test(this.files.text(path) ?? ""));
    const namesIn = memory.remember((path: string) =>
      [...new Set(this.files.text(path)?.match(/[\w$]+/g))].map((name) => [name, hashOf(name)] as const),
    );
    this.functionsUsing = memory.rememberPairs((path: string, word: string): FunctionFact[] => {
      const text = this.files.text(path) ?? "";
      const byText = !this.eager && /^\w+$/.test(word) && !spliced(path);
      const produces = byText && this.lookups.usingIndirectly(word).has(path) && this.lookups.producers(word);
      const signs = [word];
      if (produces)
        for (const [name, hash] of namesIn(path)) if (name === "include" || produces(hash)) signs.push(name);
      const mayUse = ({ at }: FunctionFact): boolean => {
        const written = text.slice(at.start, at.end);
        return signs.some((sign) => written.includes(sign));
      };
      return this.outline(path).functions.filter(
        (fn) => fn.bodyAt && (!byText || mayUse(fn)) && this.words(fn).all.has(word),
      );
    });
  }

  /** Adds or replaces a source or build file. */
  setFile(path: string, text: string): void {
    this.files.set(path, text);
    this.steady.settle();
  }

  removeFile(path: string): void {
    this.files.set(path, undefined);
    this.steady.settle();
  }

  setMacros(macros: Settings["macros"]): void {
    this.files.setMacros(macros);
    this.steady.settle();
  }

  paths(): readonly string[] {
    return this.files.paths("sources");
  }

  buildPaths(): readonly string[] {
    return this.files.paths("builds");
  }

  text(path: string): string | undefined {
    return this.files.text(path);
  }

  filesMentioning(word: string): readonly string[] {
    if (!this.eager || !/^\w+$/.test(word)) return this.lookups.mentioning(word);
    return this.paths().filter((path) => this.tokenTexts(path).has(word));
  }

  filesDeclaring(word: string): readonly string[] {
    return this.eager ? this.filesMentioning(word) : this.files.index.files(Role.declaring, hashOf(word)).sort();
  }

  defaultArgument(fn: FunctionFact, index: number): Expr | undefined {
    return this.defaults(fn)?.[index]?.init;
  }

  filesDefining(kind: DefinitionKind, name: string): readonly string[] {
    const home = kind === "class" ? fileOfUnnamed(name) : undefined;
    if (!this.eager) return home === undefined ? this.lookups.defining(kind, name) : [home];
    return this.paths().filter((path) => this.definitions(path, kind).some((fact) => fact.name === name));
  }

  filesUsing(word: string): readonly string[] {
    if (!this.eager) return this.lookups.using(word);
    const uses = (variable: VariableFact): boolean => this.read(variable, readWords, () => NO_WORDS).all.has(word);
    return this.paths().filter(
      (path) => this.functionsUsing(path, word).length > 0 || this.outline(path).variables.some(uses),
    );
  }

  filesNaming(word: string): readonly string[] {
    return this.eager ? this.paths() : this.lookups.using(word);
  }

  includers(path: string): readonly string[] {
    return this.includes.includers(path);
  }

  nearestIncluders(path: string): readonly string[] {
    return this.includes.nearestIncluders(path);
  }

  isIncluded(path: string): boolean {
    return this.includes.isIncluded(path);
  }

  filesNamed(name: string): readonly string[] {
    return this.files.named(name.toLowerCase());
  }

  visibleFrom(path: string): ReadonlySet<string> {
    return this.includes.visibleFrom(path);
  }

  skippedFiles(): readonly Skip[] {
    return this.files.skipped();
  }

  private definitions(path: string, kind: DefinitionKind): readonly { readonly name: string }[] {
    if (kind === "macro") return this.directives(path).macros;
    const { functions, classes, aliases, variables, enumerators } = this.outline(path);
    if (kind === "function") return functions.filter((fn) => fn.bodyAt);
    if (kind === "class" || kind === "enumerator") return kind === "class" ? classes : enumerators;
    return (kind === "alias" ? aliases : variables).filter((fact) => !fact.owner);
  }

  /** Reads the code of a definition. `instead` answers when there is none, or with the limit that it passes. */
  private read<T>(
    fact: Declared,
    read: (deferred: Deferred, where: Surroundings) => T,
    instead: (reason?: string) => T,
  ): T {
    const { file } = fact;
    // The answer must be forgotten when the fact is.
    this.outline(file);
    const deferred = this.deferred.get(fact);
    if (!deferred) return instead();
    const layout = this.files.layout(file);
    const included: Surroundings["included"] = (from, { start }) => {
      const target = this.includes.of(from.file).find((include) => include.at.start === start)?.target;
      return target === undefined ? undefined : this.files.layout(target);
    };
    try {
      return read(deferred, { layout, lookup: this.macros.lookupIn(layout), included });
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const reason = `${fact.name}: ${error.message}`;
      this.memory.skip({ file, reason });
      return instead(reason);
    }
  }
}
