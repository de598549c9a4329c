/** Which workspace file each `#include` names. No include path is known, so nearness decides. */
import { Role, hashOf } from "../syntax/keys";
import type { Directive, Layout } from "../syntax/layout";
import { lex, stringValue } from "../syntax/lexer";
import { Expander, Expansion } from "../syntax/expander";
import { inForce } from "../syntax/macro";
import { DirectiveKind } from "../syntax/scan";
import { spell } from "../syntax/token";
import { LimitError } from "../limits";
import { type Files, baseName } from "./files";
import type { Memory } from "./memory";
import type { Include } from "./outline";
import { type Steady, sameItems } from "./steady";

/** A workspace file of the same name is a wrapper or a stub, unless it is asked for in quotes from its own folder. */
const SYSTEM_HEADER =
  /^(?:(?:assert|complex|ctype|errno|fcntl|float|inttypes|limits|locale|malloc|math|memory|omp|pthread|sched|semaphore|signal|std(?:arg|atomic|bool|def|int|io|lib)|strings?|threads|time|unistd|windows|cuda|cuda_runtime(?:_api)?|cuda_fp16|nvrtc|mpi)\.h|(?:sys|hip|sycl|CL|linux)\/.*)$/;

const NEAREST_INCLUDERS = 4;

/** How many folders two paths share. */
function sharedFolders(one: string, other: string): number {
  let shared = 0;
  for (let at = 0; at < one.length && one.charCodeAt(at) === other.charCodeAt(at); at++)
    if (one.charCodeAt(at) === 47) shared++;
  return shared;
}

/** The candidate that shares most folders with a file; then the shallowest, then the first by name. */
export function nearest(from: string, candidates: readonly string[]): string | undefined {
  let best: string | undefined;
  let bestScore = -Infinity;
  for (const path of candidates) {
    const score = sharedFolders(from, path) * 1000 - sharedFolders(path, path);
    if (score > bestScore || (score === bestScore && best !== undefined && path < best))
      [best, bestScore] = [path, score];
  }
  return best;
}

function normalise(path: string): string {
  if (!path.includes("./") && !path.includes("//")) return path;
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export class Includes {
  readonly of: (path: string) => readonly Include[];
  readonly targets: (path: string) => readonly string[];
  readonly includers: (path: string) => readonly string[];
  readonly nearestIncluders: (path: string) => readonly string[];
  readonly visibleFrom: (path: string) => ReadonlySet<string>;
  /** The files that include something of this base name, or compute what they include. */
  private readonly candidates: (name: string) => ReadonlySet<string>;

  constructor(
    memory: Memory,
    steady: Steady,
    private readonly files: Files,
  ) {
    this.of = memory.remember((path: string): Include[] => {
      const layout = files.layout(path);
      return layout.directives
        .filter((each) => each.kind === DirectiveKind.include && each.live)
        .map((each) => this.read(layout, each));
    });
    this.targets = steady.answers(
      (path: string): string[] => this.of(path).flatMap((include) => include.target ?? []),
      sameItems,
    );
    this.candidates = memory.remember(
      (name: string) => new Set([name, ""].flatMap((each) => files.index.files(Role.included, hashOf(each)))),
    );
    this.includers = steady.answers((path: string) => this.someIncluders(path, Infinity).sort(), sameItems);
    this.nearestIncluders = steady.answers((path: string) => this.someIncluders(path, NEAREST_INCLUDERS), sameItems);
    this.visibleFrom = steady.answers(
      (path: string): Set<string> => {
        const visible = new Set([path]);
        for (const file of visible) for (const target of this.targets(file)) visible.add(target);
        return visible;
      },
      (old, fresh) => sameItems([...old], [...fresh]),
    );
  }

  isIncluded(path: string): boolean {
    return this.nearestIncluders(path).length > 0;
  }

  /** Whether a file has an `#include` that names a path. The scan rules most files out without reading them. */
  isDirect(file: string, path: string): boolean {
    return this.candidates(baseName(path)).has(file) && this.targets(file).includes(path);
  }

  /** The nearest ones. A central header has thousands, and each has to be read to be sure of it. */
  someIncluders(path: string, most: number): string[] {
    const candidates = this.candidates(baseName(path));
    const levels: (string[] | undefined)[] = [];
    for (const candidate of candidates) (levels[sharedFolders(path, candidate)] ??= []).push(candidate);
    const found: string[] = [];
    for (const level of levels.reverse())
      for (const candidate of level?.sort() ?? [])
        if (this.targets(candidate).includes(path) && found.push(candidate) >= most) return found;
    return found;
  }

  private read(layout: Layout, directive: Directive): Include {
    const { file } = layout;
    const written = layout.operand(directive);
    const literal = /^(?:\/\*(?:(?!\*\/).)*\*\/\s*)*(["<])([^">]*)/;
    const [, bracket, name = written] =
      literal.exec(written) ?? literal.exec(computed(layout, directive, written)) ?? [];
    const target = bracket ? this.resolve(file, name.replaceAll("\\", "/"), bracket === '"') : undefined;
    const at = { file, start: directive.start, end: directive.end };
    return { name, ...(target !== undefined && { target }), arms: layout.armsOf(directive.branch), at };
  }

  private resolve(from: string, name: string, quoted: boolean): string | undefined {
    const candidates = this.files.named(baseName(name));
    if (candidates.length === 0) return undefined;
    const beside = normalise(from.slice(0, from.lastIndexOf("/") + 1) + name);
    if (quoted && candidates.includes(beside)) return beside;
    if (SYSTEM_HEADER.test(name) && (!quoted || name.startsWith("cuda"))) return undefined;
    const suffix = `/${normalise(name).replace(/^(?:\.\.\/)+/, "")}`;
    const others = candidates.filter((path) => path !== from);
    const exact = others.filter((path) => `/${path}`.endsWith(suffix));
    return nearest(
      from,
      exact.length > 0 || !quoted
        ? exact
        : others.filter((path) => `/${path}`.toLowerCase().endsWith(suffix.toLowerCase())),
    );
  }
}

/** `#include NAME`, as far as the file's own macros say. */
function computed(layout: Layout, directive: Directive, written: string): string {
  const tokens = lex(written);
  const expansion = new Expansion(layout.file, (name) => inForce(layout, name, directive.start).macros, "one");
  try {
    const expanded = new Expander(() => tokens.shift(), expansion).rest();
    return expanded[0]?.kind === "string" ? `"${stringValue(expanded[0].text)}"` : spell(expanded);
  } catch (error) {
    if (error instanceof LimitError) return "";
    throw error;
  }
}
