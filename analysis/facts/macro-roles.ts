/** Whether a macro can define a name that stands in its body or among its arguments. It errs towards yes. */
import { isUnit } from "../file-kinds";
import { Role, hashOf, keyOf } from "../syntax/keys";
import type { Directive } from "../syntax/layout";
import { type Macro, macroOf } from "../syntax/macro";
import { DirectiveKind, scan } from "../syntax/scan";
import { isMacroLike } from "../syntax/token";
import type { Files } from "./files";
import type { Includes } from "./includes";
import type { Memory } from "./memory";
import type { DefinitionKind } from "./sources";

type Kind = Exclude<DefinitionKind, "macro">;

/** A macro's body, scanned as if it stood alone in a file. */
interface Scanned {
  readonly macro: Macro;
  /** Pairs of key and detail. */
  readonly keys: Int32Array;
}

/** Past this many macros that hand an argument on, the answer is yes. */
const DEEPEST = 3;

export class MacroRoles {
  private readonly bodies: (path: string, macro: number) => readonly Scanned[];
  private readonly byArgument: (kindAndDepth: string, macro: number) => boolean;

  constructor(
    memory: Memory,
    private readonly files: Files,
    includes: Includes,
  ) {
    const lines = memory.remember((path: string): Map<number, readonly Directive[]> => {
      const byHash = new Map<number, readonly Directive[]>();
      files.layout(path).macros.forEach((all, name) => {
        const hash = hashOf(name);
        byHash.set(hash, byHash.get(hash)?.concat(all) ?? all);
      });
      return byHash;
    });
    this.bodies = memory.rememberPairs((path: string, macro: number): Scanned[] =>
      (lines(path).get(macro) ?? [])
        .filter(({ kind }) => kind === DirectiveKind.define)
        .map((line) => scanned(macroOf(files.layout(path), line))),
    );
    this.byArgument = memory.rememberPairs((key: string, macro: number): boolean => {
      const [kind, depth] = key.split(" ") as [Kind, string];
      // A unit's own macro matters to other files only if they include it.
      const shared = (path: string): boolean => !isUnit(path) || includes.isIncluded(path);
      return files.index
        .files(Role.macro, macro)
        .some((path) => shared(path) && this.takes(path, macro, kind, Number(depth)));
    });
  }

  /** Whether one file's definitions of a macro may define a word of their bodies. */
  defines(path: string, macro: number, kind: Kind, word: string): boolean {
    return this.bodies(path, macro).some((body) => this.stands(body, kind, word, 0));
  }

  /** Whether a macro that a file invokes may define a name that it is given. */
  definesArgument(path: string, macro: number, kind: Kind, depth: number = 0): boolean {
    if (!this.files.index.has(Role.macro, macro)) return false;
    if (depth > DEEPEST) return true;
    if (this.bodies(path, macro).length > 0) return this.takes(path, macro, kind, depth);
    return this.byArgument(`${kind} ${depth}`, macro);
  }

  private takes(path: string, macro: number, kind: Kind, depth: number): boolean {
    return this.bodies(path, macro).some((body) => {
      const { params, tokens, slots } = body.macro;
      // The parentheses belong to whatever the replacement ends in.
      if (!params) return true;
      const used = new Set(tokens.filter((_, at) => (slots[at] ?? -1) >= 0).map(({ text }) => text));
      return [...used].some((param) => this.stands(body, kind, param, depth));
    });
  }

  private stands({ macro, keys }: Scanned, kind: Kind, word: string, depth: number): boolean {
    const { tokens, slots, params } = macro;
    const hash = hashOf(word);
    if (detailsOf(keys, Role[kind], hash).length > 0) return true;
    const declaring = detailsOf(keys, Role.declaring, hash).length > 0;
    const isList = kind === "enumerator" && !tokens.some(({ text }) => text === ";" || text === "(");
    const isFragment = tokens.some(({ text }, at) => {
      if (text !== word) return false;
      const [before, after] = [tokens[at - 1]?.text ?? ";", tokens[at + 1]?.text];
      if (after === undefined) return true;
      if (!declaring) return false;
      // An argument may be a whole declaration or its head, and a parameter may supply the keyword or the parentheses.
      if ((slots[at] ?? -1) >= 0 && (after === "{" || (/^[;{}]$/.test(before) && /^[;}]$/.test(after)))) return true;
      if (kind === "enumerator") return after === "," || after === "=";
      if (kind === "function") return (slots[at + 1] ?? -1) >= 0 && tokens[at + 2]?.text !== "(";
      return ((slots[at - 1] ?? -1) >= 0 || isMacroLike(before)) && /^[{:;]$/.test(after);
    });
    if (isList || isFragment) return true;
    return detailsOf(keys, Role.argument, hash).some(
      (callee) =>
        params?.some((param) => hashOf(param) === callee) ||
        this.definesArgument(macro.at.file, callee, kind, depth + 1),
    );
  }
}

function scanned(macro: Macro): Scanned {
  // A body that stops short of its braces or its semicolon gets them at the invocation.
  const text = macro.tokens.map(({ text, spaced }) => (spaced || text !== "::" ? ` ${text}` : text)).join("");
  const isInstantiation = /^ template [^<]/.test(text);
  return { macro, keys: scan(`${text.replaceAll("#", "")} ${isInstantiation ? "" : "{}"};`).keys.slice() };
}

function detailsOf(pairs: Int32Array, role: Role, hash: number): number[] {
  const key = keyOf(role, hash);
  const details: number[] = [];
  for (let at = pairs.indexOf(key); at >= 0; at = pairs.indexOf(key, at + 1))
    if (at % 2 === 0) details.push(pairs[at + 1] ?? 0);
  return details;
}
