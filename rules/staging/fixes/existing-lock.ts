/** Finds a lock that some writers of a symbol already take, and that the others can take too. */
import type { Block, Local, Stmt } from "../../../analysis/facts/code";
import type { VariableFact } from "../../../analysis/facts/outline";
import { declared } from "../../../analysis/facts/walk";
import { paths } from "../../../analysis/flow/values";
import type { Program } from "../../../analysis/program/program";
import { indentAt, lineStart, nextLine, remove } from "../../fixing/style";
import type { Edit } from "../../rule";
import type { Staging } from "../../../analysis/queries";
import { find, type Region } from "./regions";
import { isDeclaredBefore, localNames } from "./visibility";

export interface Reuse {
  readonly mutex: VariableFact;
  /** The regions that lack it, each with the edits that take away a guard that ends too soon. */
  readonly lacking: ReadonlyMap<Region, readonly Edit[]>;
}

export function sharesLock(stagings: readonly Staging[]): boolean {
  return (stagings[0]?.protection.locks ?? []).some(({ effect }) =>
    stagings.every(({ protection }) => protection.locks.some((lock) => lock.effect.mutex.key === effect.mutex.key)),
  );
}

export function reusableLock(program: Program, regions: readonly Region[]): Reuse | undefined {
  const candidates = regions
    .flatMap(({ members }) => members)
    .flatMap(({ reached: { protection } }) => [
      ...protection.locks,
      ...(protection.flawed ? [protection.flawed.lock] : []),
    ])
    .flatMap(({ effect }) => paths(effect.mutex))
    .flatMap(({ root, steps }) => (root.kind === "global" && steps.length === 0 ? (root.fact ?? []) : []));
  for (const mutex of new Set(candidates)) {
    const { type, owner, specifiers, name } = mutex;
    if (!/^(recursive_)?(timed_)?mutex$/.test(type.name) || type.pointers > 0 || type.array || owner) continue;
    if (specifiers.includes("thread_local") || type.scope.some((part) => part !== "std")) continue;
    // A lock that other code takes is about more than this symbol, and a caller may hold it already.
    if (!program.calls.usersOf(name, mutex.file).every((user) => regions.some(({ fn }) => fn === user))) continue;
    if (mutex.internal && regions.some(({ fn }) => fn.file !== mutex.file)) continue;
    const lacking = regions.filter(({ members }) => !members.every(({ reached }) => holds(reached, mutex)));
    const edits = lacking.map((region) => [region, freeing(program, region, mutex)] as const);
    if (edits.every((pair): pair is readonly [Region, Edit[]] => pair[1] !== undefined))
      return { mutex, lacking: new Map(edits) };
  }
  return undefined;
}

function holds({ protection }: Staging, mutex: VariableFact): boolean {
  return protection.locks.some(({ effect }) => paths(effect.mutex).some(({ root }) => root.fact === mutex));
}

/** The edits after which a region can take the mutex; `undefined` if it cannot. */
function freeing(program: Program, region: Region, mutex: VariableFact): Edit[] | undefined {
  const { fn, statements, at } = region;
  if (!isDeclaredBefore(program, mutex.at, at) || localNames(program, fn).includes(mutex.name)) return undefined;
  const { block } = program.sources.body(fn);
  const mentions = (name: string): number => find([block], (part) => part.kind === "name" && part.name === name).length;
  const callsHolder = program.calls.callees(fn).some((callee) => program.sources.words(callee).all.has(mutex.name));
  const calledByHolder = program.calls
    .usersOf(mutex.name, mutex.file)
    .some((user) => program.calls.callees(user).includes(fn));
  if (callsHolder || calledByHolder) return undefined;
  if (mentions(mutex.name) === 0) return [];
  const isGuard = ({ type, init, name }: Local): boolean =>
    program.apis.isGuard(type.name) &&
    mentions(name) === 0 &&
    init?.kind === "list" &&
    init.items.length === 1 &&
    program.spelling(init.items[0]?.value.at ?? init.at) === mutex.name;
  const guards = find(statements, (part): part is Stmt => part.kind === "declare" && part.variables.every(isGuard));
  if (guards.length !== mentions(mutex.name) || guards.some((guard) => guard.at.macro)) return undefined;
  const text = program.sources.text(fn.file) ?? "";
  return guards.flatMap((guard) => {
    const scope = statements.find((stmt): stmt is Block => stmt.kind === "block" && stmt.body[0] === guard);
    return (scope && unwrap(text, scope)) ?? [remove(text, guard.at)];
  });
}

/** Takes away a guard and the braces that were there only to end it. */
function unwrap(text: string, { at, body: [guard, ...rest] }: Block): Edit[] | undefined {
  if (!guard || rest.some((stmt) => declared(stmt).length > 0)) return undefined;
  const [from, to] = [nextLine(text, guard.at.end), lineStart(text, at.end - 1)];
  const head = text.slice(lineStart(text, at.start), guard.at.start) + text.slice(guard.at.end, from);
  const tail = text.slice(to, nextLine(text, at.end));
  if (from > to || head.trim() !== "{" || tail.trim() !== "}" || /R"|\\\s*$/m.test(text.slice(from, to)))
    return undefined;
  const [outer, inner] = [indentAt(text, at.start), indentAt(text, guard.at.start)];
  const kept = text.slice(from, to).replace(new RegExp(`^${inner}`, "gm"), outer);
  return [{ file: at.file, start: lineStart(text, at.start), end: nextLine(text, at.end), text: kept }];
}
