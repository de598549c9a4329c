/** Which definitions a macro's name has in a file: its own, then those that it includes, then the nearest. */
import { isUnit } from "../file-kinds";
import { NONE } from "../lists";
import { Role, hashOf } from "../syntax/keys";
import { isReserved, isVendorLike } from "../syntax/keywords";
import type { Layout } from "../syntax/layout";
import { type Macro, type MacroLookup, distinct, inForce, macroOf } from "../syntax/macro";
import { DirectiveKind } from "../syntax/scan";
import type { Files } from "./files";
import { type Includes, nearest } from "./includes";
import type { Memory } from "./memory";
import type { Steady } from "./steady";

function sameMacros(old: readonly Macro[], fresh: readonly Macro[]): boolean {
  const describe = ({ at, body, meaning, conditions }: Macro): string =>
    JSON.stringify([at, body, meaning, conditions]);
  return old.length === fresh.length && old.map(describe).join() === fresh.map(describe).join();
}

/** Paths cannot hold a NUL, so a path and a name make one key. */
function pairOf(key: string): [path: string, name: string] {
  const cut = key.indexOf("\0");
  return [key.slice(0, cut), key.slice(cut + 1)];
}

export class MacroTable {
  /** The definitions that a file leaves behind, and all that it has. */
  private readonly left: (pathAndName: string) => readonly Macro[];
  private readonly all: (pathAndName: string) => readonly Macro[];
  private readonly definers: (name: string) => readonly string[];
  private readonly foreign: (pathAndName: string) => readonly Macro[];

  constructor(
    memory: Memory,
    steady: Steady,
    private readonly files: Files,
    private readonly includes: Includes,
  ) {
    this.left = steady.answers((key: string): readonly Macro[] => {
      const [path, name] = pairOf(key);
      return inForce(files.layout(path), name, Infinity).macros;
    }, sameMacros);
    this.all = steady.answers((key: string): readonly Macro[] => {
      const [path, name] = pairOf(key);
      const layout = files.layout(path);
      return (layout.macros.get(name) ?? [])
        .filter((line) => line.kind === DirectiveKind.define)
        .map((line) => macroOf(layout, line));
    }, sameMacros);
    this.definers = memory.remember((name: string): string[] => files.index.files(Role.macro, hashOf(name)).sort());
    this.foreign = steady.answers(
      (key: string): readonly Macro[] => usable(distinct(this.fromOthers(...pairOf(key)))),
      sameMacros,
    );
  }

  /** For use within one computation: it remembers what it has looked up, and so registers each dependency once. */
  lookupIn(layout: Layout): MacroLookup {
    const elsewhere = new Map<string, readonly Macro[]>();
    const foreign = (name: string): readonly Macro[] => {
      let macros = elsewhere.get(name);
      if (!macros) {
        const defined = this.files.index.has(Role.macro, hashOf(name));
        elsewhere.set(name, (macros = defined ? this.foreign(`${layout.file}\0${name}`) : NONE));
      }
      return macros;
    };
    return (name, offset) => {
      if (!layout.macros.has(name)) return foreign(name);
      const { macros, settled } = inForce(layout, name, offset);
      if (settled) return usable(distinct(macros));
      if (macros.length === 0) return foreign(name);
      const others = macros.every(isDefault) ? foreign(name) : NONE;
      const visible = others.length > 0 && this.includes.visibleFrom(layout.file).has(others[0]?.at.file ?? "");
      return visible ? others : usable(distinct(macros));
    };
  }

  private fromOthers(path: string, name: string): readonly Macro[] {
    const definers = this.definers(name).filter((file) => file !== path);
    if (definers.length === 0) return NONE;
    const included = this.visibleIn(path, name, definers);
    if (included.length > 0) return included;

    const closest = this.includes.nearestIncluders(path);
    const includers = closest.length > 0 ? definers.filter((file) => this.includes.isDirect(file, path)) : [];
    const passed = distinct(includers.flatMap((file) => this.all(`${file}\0${name}`)));
    // A name that is redefined from one inclusion to the next stays as written.
    if (passed.length > 0) return passed.length === 1 ? passed : passed.filter((macro) => macro.params).slice(0, 1);
    for (const includer of closest) {
      const inherited = this.visibleIn(includer, name, definers);
      if (inherited.length > 0) return inherited;
    }

    // Nothing links the two files, so only a name that is plainly a macro's is worth the guess.
    const headers = definers.filter((file) => !isUnit(file));
    const header = nearest(path, headers);
    const guessed = header === undefined ? NONE : this.left(`${header}\0${name}`);
    const plainly = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(name) || (/^[A-Z][A-Z\d]{3,}$/.test(name) && guessed[0]?.params);
    // `THREADS_X` is as often a constant of this file's own.
    const isValue = guessed.some(({ params, tokens }) => !params && tokens.some((token) => token.kind === "number"));
    return plainly && !isValue ? guessed : NONE;
  }

  /** What the files that `path` includes leave defined. Real definitions come before `#ifndef` defaults. */
  private visibleIn(path: string, name: string, definers: readonly string[]): readonly Macro[] {
    const visible = this.includes.visibleFrom(path);
    const macros = definers
      .filter((file) => visible.has(file) && file !== path)
      .flatMap((file) => this.left(`${file}\0${name}`));
    const real = macros.filter((macro) => !isDefault(macro));
    return real.length > 0 ? real : macros;
  }
}

/** `#ifndef X`, `#define X …` */
function isDefault({ name, arms }: Macro): boolean {
  return arms.some((arm) => !arm.holds && arm.condition === `defined(${name})`);
}

/** Leaves out what a portability header makes of a keyword or of a vendor's API. */
function usable(macros: readonly Macro[]): readonly Macro[] {
  const name = macros[0]?.name;
  if (name === undefined || isReserved(name)) return NONE;
  // A project's own checking macro may be spelled like an API: `cudaCheck`, `cudaSafeCall`.
  const isOwn = /check|safe|assert|verify|call$|try$|errchk/i.test(name);
  return isVendorLike(name) && !isOwn ? NONE : macros;
}
