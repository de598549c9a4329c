/** Answers from the scans alone which files may use or define a name, following macros that may produce it. */
import { isUnit } from "../file-kinds";
import { INCLUDES_IN_BODY, PASTES_TOKENS, Role, hashOf, keyOf } from "../syntax/keys";
import type { Layout } from "../syntax/layout";
import { macroOf } from "../syntax/macro";
import { DirectiveKind } from "../syntax/scan";
import type { Files } from "./files";
import type { Includes } from "./includes";
import { MacroRoles } from "./macro-roles";
import type { Memory } from "./memory";
import type { DefinitionKind } from "./sources";
import { type Steady, sameItems } from "./steady";

/** A name as the index knows it. A macro may count only `within` what one file sees. */
interface Origin {
  readonly hash: number;
  readonly within?: string;
}

/** A macro that pastes tokens. `pattern` matches what it can make. */
interface Paste {
  readonly pattern: string;
  readonly macro: string;
}

interface Pasters {
  readonly test: RegExp;
  /** The pattern has so little text of its own, as in `type##4`, that a match says little without the other pieces. */
  readonly vague: boolean;
  readonly macros: Origin[];
  /** The files that use them, in code and outside it; and the macros that do. */
  readonly users: (declaring: boolean) => ReadonlySet<string>;
  readonly above: (all: true) => ReadonlySet<number>;
}

/** The roles in which a name can stand for what a macro makes of it, in code and outside it. */
const IN_CODE = [Role.mentioned] as const;
const DECLARING = [Role.declaring, Role.argument] as const;

const KINDS: readonly DefinitionKind[] = ["macro", "function", "class", "alias", "variable", "enumerator"];
const TRIVIAL_PIECE = /^_*[a-zA-Z]?$|^_*\d/;
const TELLING_PATTERN = /[a-zA-Z\d].*[a-zA-Z\d_]|_.*[a-zA-Z\d]|^[^.]*$/;
const FEW_FILES = 16;

export class Lookups {
  readonly mentioning: (word: string) => readonly string[];
  readonly using: (word: string) => readonly string[];
  /** The files in which a macro or an included file may bring the word into a function. */
  readonly usingIndirectly: (word: string) => ReadonlySet<string>;
  readonly defining: (kind: DefinitionKind, name: string) => readonly string[];
  /** A test of whether a macro, by its name's hash, may produce a word. */
  readonly producers: (word: string) => (macro: number) => boolean;
  private readonly pastedBy: (word: string) => readonly Pasters[];
  private readonly splits: (word: string) => readonly (readonly number[])[];
  private readonly pastesIn: (path: string) => readonly Paste[];
  private readonly pastes: (all: true) => readonly Pasters[];
  /** What `reach` gives for one name, in code and outside it. Pieces of words recur. */
  private readonly holders: readonly ((hash: number) => ReadonlySet<string>)[];
  /** By key, the files that hold a name; and by file, the macros that do. Thousands of units may each ask. */
  private readonly holding: (key: number) => ReadonlySet<string>;
  private readonly replacing: (hash: number) => ReadonlyMap<string, readonly number[]>;
  private readonly confines: (path: string, macro: number) => readonly (string | undefined)[];

  constructor(
    memory: Memory,
    steady: Steady,
    private readonly files: Files,
    private readonly includes: Includes,
  ) {
    const { index } = files;
    this.holding = memory.remember((key: number) => new Set(index.files(Role.mentioned, key)));
    this.replacing = memory.remember((hash: number) => {
      const macros = new Map<string, number[]>();
      index.some(Role.replacement, hash, (path, macro) => {
        if (!macros.get(path)?.push(macro)) macros.set(path, [macro]);
      });
      return macros;
    });
    this.confines = memory.rememberPairs((path: string, macro: number) => this.findConfines(path, macro));
    this.pastesIn = steady.answers(
      (path: string): Paste[] => pastesOf(files.layout(path)),
      (old, fresh) => JSON.stringify(old) === JSON.stringify(fresh),
    );
    this.pastes = memory.remember(() => {
      const byPattern = new Map<string, Pasters>();
      const pasters = (pattern: string): Pasters => {
        const macros: Origin[] = [];
        // Their answers must be forgotten with the list that holds them.
        const derived = <K, V>(compute: (key: K) => V): ((key: K) => V) =>
          memory.remember((key: K) => {
            this.pastes(true);
            return compute(key);
          });
        return {
          test: new RegExp(`^${pattern}$`),
          vague: !TELLING_PATTERN.test(pattern),
          macros,
          users: derived((declaring: boolean) => this.reach(macros, declaring)),
          above: derived(() => this.macrosAbove(macros)),
        };
      };
      for (const path of index.files(Role.trait, PASTES_TOKENS)) {
        for (const { pattern, macro } of this.pastesIn(path)) {
          let entry = byPattern.get(pattern);
          if (!entry) byPattern.set(pattern, (entry = pasters(pattern)));
          const hash = hashOf(macro);
          for (const within of this.confines(path, hash)) entry.macros.push({ hash, within });
        }
      }
      return [...byPattern.values()];
    });
    this.holders = [false, true].map((declaring) =>
      memory.remember((hash: number) => this.reach([{ hash }], declaring)),
    );
    this.mentioning = memory.remember((word: string): string[] => index.files(Role.mentioned, hashOf(word)).sort());
    this.usingIndirectly = steady.answers(
      (word: string): Set<string> => {
        const paths = this.throughMacros(word, this.macrosHolding({ hash: hashOf(word) }), false);
        const including = index.files(Role.trait, INCLUDES_IN_BODY);
        if (including.length === 0) return paths;
        const holders = new Set([...paths, ...this.mentioning(word)]);
        for (const path of including) {
          for (const file of includes.visibleFrom(path)) if (file !== path && holders.has(file)) paths.add(path);
        }
        return paths;
      },
      (old, fresh) => old.size === fresh.size && [...old].every((path) => fresh.has(path)),
    );
    this.using = steady.answers(
      (word: string): string[] => [...new Set([...this.mentioning(word), ...this.usingIndirectly(word)])].sort(),
      sameItems,
    );
    this.splits = memory.remember((word: string) => this.findSplits(word));
    this.pastedBy = memory.remember((word: string) => this.pastes(true).filter(({ test }) => test.test(word)));
    this.producers = memory.remember((word: string) => {
      const pasters = this.pastedBy(word).filter(({ vague }) => !vague || this.splits(word).length > 0);
      const sets = [
        this.macrosAbove(this.macrosHolding({ hash: hashOf(word) })),
        ...pasters.map(({ above }) => above(true)),
      ];
      return (macro: number): boolean => sets.some((macros) => macros.has(macro));
    });
    const roles = new MacroRoles(memory, files, includes);
    const definers = (kind: DefinitionKind): ((name: string) => readonly string[]) =>
      steady.answers((written: string): string[] => {
        const name = /^operator\b/.test(written) ? "operator" : written.replace(/^~/, "");
        const hash = hashOf(name);
        if (kind === "macro") return index.files(Role.macro, hash).sort();
        const makers = this.macrosHolding({ hash }, (path, macro) => roles.defines(path, macro, kind, name));
        const paths = this.throughMacros(name, makers, true);
        for (const path of index.files(Role[kind], hash)) paths.add(path);
        index.some(Role.argument, hash, (path, callee) => {
          if (!paths.has(path) && roles.definesArgument(path, callee, kind)) paths.add(path);
        });
        return [...paths].sort();
      }, sameItems);
    const byKind = new Map(KINDS.map((kind) => [kind, definers(kind)]));
    this.defining = (kind, name) => byKind.get(kind)?.(name) ?? [];
  }

  /** The files that use one of `macros`, or a macro that may paste a word; if `declaring`, outside their functions. */
  private throughMacros(word: string, macros: readonly Origin[], declaring: boolean): Set<string> {
    const paths = this.reach(macros, declaring);
    for (const { vague, users } of this.pastedBy(word)) {
      const files = users(declaring);
      if (!vague) for (const path of files) paths.add(path);
      for (const pieces of vague && files.size > 0 ? this.splits(word) : [])
        for (const path of this.holdingAll(files, pieces, declaring)) paths.add(path);
    }
    return paths;
  }

  private holdingAll(files: ReadonlySet<string>, pieces: readonly number[], declaring: boolean): ReadonlySet<string> {
    let common = files;
    for (const piece of pieces) {
      if (common.size === 0) break;
      const holders = this.holders[Number(declaring)]?.(piece) ?? common;
      const [few, many] = holders.size < common.size ? [holders, common] : [common, holders];
      const both = new Set<string>();
      for (const path of few) if (many.has(path)) both.add(path);
      common = both;
    }
    return common;
  }

  /** The ways to cut a word into two or three names that the workspace has. Short pieces and numbers are left out. */
  private findSplits(word: string): number[][] {
    const splits: number[][] = [];
    if (word.length > 128) return splits;
    /** The hash of a piece that tells something, nothing for one that does not, and undefined for no name at all. */
    const piece = (text: string): number[] | undefined => {
      if (TRIVIAL_PIECE.test(text)) return [];
      const hash = hashOf(text);
      return this.files.index.has(Role.mentioned, hash) ? [hash] : undefined;
    };
    const tails = Array.from(word, (_, at) => (at > 0 ? piece(word.slice(at)) : undefined));
    for (let head = 1; head < word.length; head++) {
      const first = piece(word.slice(0, head));
      for (let tail = head; first && tail < word.length; tail++) {
        const last = tails[tail];
        const middle = last && piece(word.slice(head, tail).replace(/^_|_$/g, ""));
        if (!middle) continue;
        const telling = [...first, ...middle, ...last];
        // One real name among single letters, as in `c_u_max`, would match nearly any file.
        if (telling.length === 1 && first.length === 0 && /[a-z]/i.test(word.slice(0, head)))
          if (middle.length === 0 && /[a-z]/i.test(word.slice(head, tail))) continue;
        splits.push(telling.length > 0 ? telling : [hashOf(word.slice(0, head))]);
      }
    }
    return splits;
  }

  /** The files that see this definition of a macro, where it means nothing to others or they have their own. */
  private findConfines(path: string, macro: number): readonly (string | undefined)[] {
    let definers = 0;
    const isCommon = this.files.index.some(Role.macro, macro, () => ++definers > FEW_FILES);
    if (!isUnit(path) && !isCommon) return [undefined];
    const seeing = new Set([path]);
    for (const file of seeing) {
      for (const includer of this.includes.someIncluders(file, FEW_FILES)) seeing.add(includer);
      if (seeing.size > FEW_FILES) return [undefined];
    }
    return [...seeing];
  }

  private macrosHolding({ hash, within }: Origin, counts?: (path: string, macro: number) => boolean): Origin[] {
    const visible = within === undefined ? undefined : this.includes.visibleFrom(within);
    const macros: Origin[] = [];
    if (visible) {
      const holders = this.replacing(hash);
      for (const path of holders.size < visible.size ? holders.keys() : visible)
        for (const macro of (visible.has(path) && holders.get(path)) || []) macros.push({ hash: macro, within });
      return macros;
    }
    this.files.index.some(Role.replacement, hash, (path, macro) => {
      if (counts?.(path, macro) === false) return;
      for (const file of this.confines(path, macro)) macros.push({ hash: macro, within: file });
    });
    return macros;
  }

  /** Some macros, and those that lead to them. */
  private macrosAbove(origins: readonly Origin[]): Set<number> {
    const macros = new Set(origins.map(({ hash }) => hash));
    for (const hash of macros) this.files.index.some(Role.replacement, hash, (_, outer) => void macros.add(outer));
    return macros;
  }

  /** The files that hold one of these names, or a macro that leads to one. */
  private reach(origins: readonly Origin[], declaring: boolean): Set<string> {
    const paths = new Set<string>();
    const seen = new Set<string>();
    const queue = [...origins];
    for (let origin = queue.pop(); origin; origin = queue.pop()) {
      const { hash, within } = origin;
      if (seen.has(`${hash} undefined`) || seen.has(`${hash} ${within}`)) continue;
      seen.add(`${hash} ${within}`);
      const visible = within === undefined ? undefined : this.includes.visibleFrom(within);
      for (const role of declaring ? DECLARING : IN_CODE) {
        if (role === Role.argument) this.addArgumentOfMacro(origin, paths);
        else if (!visible) this.files.index.some(role, hash, (path) => void paths.add(path));
        else {
          const holders = this.holding(keyOf(role, hash));
          for (const path of holders.size < visible.size ? holders : visible)
            if (holders.has(path) && visible.has(path)) paths.add(path);
        }
      }
      for (const macro of this.macrosHolding(origin)) queue.push(macro);
    }
    return paths;
  }

  private addArgumentOfMacro({ hash, within }: Origin, paths: Set<string>): void {
    const { index } = this.files;
    const visible = within === undefined ? undefined : this.includes.visibleFrom(within);
    const isMacro = new Map<number, boolean>();
    index.some(Role.argument, hash, (path, callee) => {
      if (!isMacro.has(callee)) isMacro.set(callee, index.has(Role.macro, callee));
      if (isMacro.get(callee) && (!visible || visible.has(path))) paths.add(path);
    });
  }
}

function pastesOf(layout: Layout): Paste[] {
  const pastes: Paste[] = [];
  for (const line of layout.directives) {
    if (line.kind !== DirectiveKind.define || !line.live || !layout.text.slice(line.start, line.end).includes("##"))
      continue;
    const { name, tokens, slots } = macroOf(layout, line);
    let pattern = "";
    tokens.forEach((token, at) => {
      const continues = tokens[at + 1]?.text === "##";
      if (token.text === "##" || (!continues && tokens[at - 1]?.text !== "##")) return;
      if (slots[at] === -1) pattern += token.text.replace(/\W/g, "\\$&");
      else if (!pattern.endsWith(".*")) pattern += ".*";
      if (continues) return;
      if (!pattern.startsWith("\\,")) pastes.push({ pattern, macro: name });
      pattern = "";
    });
  }
  return pastes;
}
