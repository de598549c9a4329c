import type { Range } from "../facts/span";

export interface Target {
  readonly name: string;
  readonly kind: "library" | "program";
}

/** One time that the build compiles a file. */
export interface Compilation {
  /** `-D` macros with their values ("1" if none is given), as far as they can be read. */
  readonly defines: Readonly<Record<string, string>>;
  /** The library or program that the object goes into, if known. */
  readonly target?: Target;
  /** That one, then every other library or program that the object is known to end up in. */
  readonly targets: readonly Target[];
  /** Its flags give each thread its own default stream. */
  readonly perThread: boolean;
  /** The response files that hold more of its flags, as they are written. */
  readonly optionFiles: readonly string[];
  /** The rule, command or database entry. */
  readonly at: Range;
}

/** What Makefiles, CMake, Meson and compilation databases say, read without running anything. */
export interface Builds {
  /**
   * The compilations of a file in each way of building it: every build system, with its options at their defaults
   * and with them switched on. Only those of one list happen together. Each list is worked out when it is reached,
   * and a long one may be cut short.
   */
  configurations(path: string): Iterable<readonly Compilation[]>;
  /** The longest of those lists. */
  compilations(path: string): readonly Compilation[];
  /** The flag or definition that gives each thread its own default stream when this file is compiled, if any. */
  perThreadDefaultStream(path: string): Range | undefined;
}
