import type { Block, Expr, Local } from "./code";
import type { Directives, FunctionFact, Outline, VariableFact } from "./outline";
import type { Skip } from "./span";

export type DefinitionKind = "function" | "class" | "alias" | "variable" | "enumerator" | "macro";

export interface Body {
  /** The function's parameters, in order, with the default arguments that its definition gives. */
  readonly params: readonly Local[];
  /** A constructor's initialiser list. Each value is a "list". */
  readonly initialisers: readonly { readonly name: string; readonly value: Expr }[];
  readonly block: Block;
  /** Set when a limit was passed and `block` is empty for that reason. */
  readonly skipped?: string;
}

/** The identifiers in a function's body and initialiser list, and in the macros that they use. No parse is needed. */
export interface Words {
  /** Also the pseudo-words "<<<" for a launch and "#omp" for an OpenMP pragma. */
  readonly all: ReadonlySet<string>;
  /** Those followed by `(`, by `<…>(` or by `<<<`. */
  readonly called: ReadonlySet<string>;
  /** The types in `Type name;`, `Type<T> name(…)`, `Type{…}` and the like, except those of the standard library. */
  readonly objects: ReadonlySet<string>;
}

/**
 * The workspace's files, each read only as deeply as a question needs: scanned for names, outlined, or parsed one
 * function at a time. Every answer is remembered in the `Memory` until a file that it depends on changes, and facts
 * keep their identity until then. Paths are relative to the project's root, with forward slashes. Lists are sorted.
 */
export interface Sources {
  /** C, C++ and CUDA files. */
  paths(): readonly string[];
  /** Makefiles, CMake and Meson files, and compilation databases. */
  buildPaths(): readonly string[];
  text(path: string): string | undefined;
  /** A source file's text without its comments, for patterns. Offsets differ. */
  code(path: string): string;

  /**
   * Every source file whose code or directives hold this word; there may be a few more. It also takes
   * `namespace NAME =`, and `using NAME` with the last name of a using-declaration or using-directive.
   */
  filesMentioning(word: string): readonly string[];
  /** Every file in which this word stands outside function bodies and parentheses; there may be more. */
  filesDeclaring(word: string): readonly string[];
  /** Every file in which `word = …` or `word[…] = …` is written with a value that may name something. */
  filesStoringTo(word: string): readonly string[];
  /**
   * Every file whose outline defines this name; there may be a few more. Functions count only with a body; variables
   * and aliases only outside classes and functions, `extern` declarations included.
   */
  filesDefining(kind: DefinitionKind, name: string): readonly string[];
  /** Every file with a function or initialiser whose `words` hold this word, through macros too; may be a few more. */
  filesUsing(word: string): readonly string[];
  /** Every file that holds this word anywhere, or a macro that may produce it; there may be more. */
  filesNaming(word: string): readonly string[];

  directives(path: string): Directives;
  /** The files with an `#include` that names this one. */
  includers(path: string): readonly string[];
  /** The few of them that share most folders with it, nearest first. A central header has thousands. */
  nearestIncluders(path: string): readonly string[];
  isIncluded(path: string): boolean;
  /** The source files with this base name, in any case. */
  filesNamed(name: string): readonly string[];
  /** The file itself and all that it includes, directly or not. */
  visibleFrom(path: string): ReadonlySet<string>;

  outline(path: string): Outline;
  /** The definitions in a file whose `words` hold this word. Cheaper than asking each of them for its words. */
  functionsUsing(path: string, word: string): readonly FunctionFact[];
  words(fn: FunctionFact): Words;
  /** The names that a function may give a value: by `=`, `push…` and the like, through `&`, or in its initialiser list. */
  changes(fn: FunctionFact): ReadonlySet<string>;
  /** For each `word = …` and `word[…] = …` in a function, the names in the value, except members and calls. */
  stores(fn: FunctionFact): ReadonlyMap<string, ReadonlySet<string>>;
  /** The default argument that this prototype or definition gives. */
  defaultArgument(fn: FunctionFact, index: number): Expr | undefined;

  body(fn: FunctionFact): Body;
  initialiser(variable: VariableFact): Expr | undefined;

  /** Files that were left out whole (binary, too large, nested too deeply), whether or not a question needed them. */
  skippedFiles(): readonly Skip[];
}
