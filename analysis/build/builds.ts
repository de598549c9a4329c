import type { Range } from "../facts/span";

/** One time that the build compiles a file. */
export interface Compilation {
  /** `-D` macros with their values ("1" if none is given), as far as they can be read. */
  readonly defines: Readonly<Record<string, string>>;
  /** The library or program that the object goes into, if known. */
  readonly target?: { readonly name: string; readonly kind: "library" | "program" };
  /** The rule, command or database entry. */
  readonly at: Range;
}

/** What Makefiles, CMake, Meson and compilation databases say, read without running anything. */
export interface Builds {
  compilations(path: string): readonly Compilation[];
  /** The flag or definition that gives each thread its own default stream when this file is compiled, if any. */
  perThreadDefaultStream(path: string): Range | undefined;
}
