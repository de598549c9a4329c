/** Whether code may be put under a new lock. What is not known to be safe is not. */
import { BLOCKS_ON_THREADS } from "../../apis/blocking";
import { type Call, type Stmt, type Variable } from "../../facts/code";
import type { FunctionFact } from "../../facts/outline";
import { declared, hasPart, namesIn, partsOf, walk, type Code } from "../../facts/walk";
import type { Flow, Frame } from "../../flow/graph";
import { MAX_LOCKED_FUNCTIONS } from "../../limits";
import { isDeviceOnly } from "../../program/calls";
import type { Program } from "../../program/program";
import { isMacroLike } from "../../syntax/token";

/** Statements that a fix wants to hold a lock over, as one call of their function runs them. */
export interface Locked {
  readonly flow: Flow;
  readonly frame: Frame;
  readonly statements: readonly Stmt[];
  /** Every function that will take the lock. */
  readonly holders: ReadonlySet<FunctionFact>;
  /** The unlock is a call at the end, which a jump would pass. */
  readonly unlocksByHand: boolean;
}

/** OpenMP constructs in which a thread goes its own way. All others start threads, or meet them. */
const UNSYNCHRONISED = /^(simd|atomic|critical|flush|master|masked)\b/;

/** Why the code might take the lock again, block on another thread or leave without unlocking; nothing if it cannot. */
export function obstacleToLock(program: Program, locked: Locked): string | undefined {
  const { flow, holders, unlocksByHand } = locked;
  const { apis, calls, sources } = program;
  const unfollowed = new Set<FunctionFact>();
  const obstacles: string[] = [];
  // What runs once, in a static's initialiser, cannot come back to this code: it would wait for itself, lock or no lock.
  const initialising = new Set<Code>();
  const visit = (code: Code, frame: Frame, once = false): void =>
    walk(code, (part) => {
      if (runsOnce(program, part)) walk(part, (inner) => initialising.add(inner));
      const isOnce = once || initialising.has(part);
      if (
        (part.kind === "omp" && !UNSYNCHRONISED.test(part.directive)) ||
        (part.kind === "unary" && part.op === "co_await")
      )
        obstacles.push("it meets other threads");
      if (part.kind !== "call" || part.launch) return;
      const name = "name" in part.callee ? part.callee.name : "";
      const entered = flow.frames.filter(({ caller }) => caller?.call === part && caller.frame.fn === frame.fn);
      if (blocksOnThreads(program, name)) obstacles.push(`\`${name}\` waits for another thread`);
      if (unlocksByHand && (name.endsWith("longjmp") || (isMacroLike(name) && !apis.row(name))))
        obstacles.push(`\`${name}\` may leave`);
      for (const callee of entered) {
        if (!callee.lambda && holders.has(callee.fn)) obstacles.push(`\`${name}\` takes the lock too`);
        else if (!callee.lambda) visit(sources.body(callee.fn).block, callee, isOnce);
        else visit(callee.lambda.body, callee, isOnce);
      }
      if (entered.length > 0 || apis.row(name) || isOnce) return;
      const targets = [
        ...(name === frame.fn.name ? [frame.fn] : []),
        ...calls.callees(frame.fn).filter((fn) => fn.name === name),
      ];
      const isLocal = part.callee.kind === "name" && namesLocal(program, frame.fn, name);
      if (callsUnknownCode(program, flow, frame, part, isLocal)) obstacles.push(`\`${name}\` may call back`);
      for (const target of isLocal ? [] : targets) unfollowed.add(target);
    });
  for (const statement of locked.statements) visit(statement, locked.frame);
  // Below the calls that the flow follows, their words have to do.
  for (const fn of unfollowed) {
    if (unfollowed.size > MAX_LOCKED_FUNCTIONS) return "it calls too much to be read";
    if (isDeviceOnly(fn)) continue;
    const { all, called } = sources.words(fn);
    if (holders.has(fn)) return `\`${fn.name}\` takes the lock too`;
    if (
      all.has("#omp") ||
      [...called].some((word) => blocksOnThreads(program, word) || (unlocksByHand && word.endsWith("longjmp")))
    )
      return `\`${fn.name}\` may wait for another thread`;
    if (fn.params.some(({ name }) => called.has(name))) return `\`${fn.name}\` may call back`;
    for (const callee of calleesAfterStart(program, fn)) unfollowed.add(callee);
  }
  return obstacles[0];
}

/** Without those that only the initialisers of a function's statics name. */
function calleesAfterStart(program: Program, fn: FunctionFact): readonly FunctionFact[] {
  const callees = program.calls.sureCallees(fn);
  const parts = fn.bodyAt ? partsOf(program.sources.body(fn).block) : [];
  const early = new Set(parts.filter((part) => runsOnce(program, part)).flatMap(partsOf));
  const [once, always] = [[...early], parts.filter((part) => !early.has(part))].map((list) => list.flatMap(namesIn));
  return callees.filter(({ name }) => !once?.includes(name) || always?.includes(name));
}

function runsOnce({ apis }: Program, code: Code): boolean {
  if (code.kind === "call") return "name" in code.callee && apis.row(code.callee.name)?.does === "once";
  return (
    code.kind === "declare" &&
    code.variables.every(({ specifiers }) => specifiers.includes("static") && !specifiers.includes("thread_local"))
  );
}

function blocksOnThreads({ apis }: Program, name: string): boolean {
  const does = apis.row(name)?.does;
  return does === "spawn" || does === "join" || does === "message" || BLOCKS_ON_THREADS.test(name);
}

function namesLocal({ sources }: Program, fn: FunctionFact, name: string): boolean {
  const isIt = (variable: Variable): boolean => variable.name === name;
  return fn.params.some(isIt) || hasPart(sources.body(fn).block, (part) => declared(part).some(isIt));
}

/** A call through a variable, a virtual method with no body in sight, or outside code that is handed something to call. */
function callsUnknownCode(program: Program, flow: Flow, frame: Frame, call: Call, isLocal: boolean): boolean {
  const { callee } = call;
  const nodes = flow.nodes.filter((node) => node.call === call && node.frame.fn === frame.fn);
  // The vendor's API is known also behind a table of pointers.
  if (nodes.length > 0 && nodes.every(({ effect }) => effect.kind !== "call")) return false;
  const [effect] = nodes.flatMap((node) => (node.effect.kind === "call" ? [node.effect] : []));
  if (effect?.cut || (callee.kind !== "name" && callee.kind !== "member")) return true;
  if (effect?.callee && !effect.callee.specifiers.includes("virtual")) return false;
  const { names, types } = program;
  const classes = effect?.receiver?.type ? types.resolve(effect.receiver.type).classes : [];
  const own = types.ownerOf(frame.fn);
  const around = callee.kind === "member" ? classes : own ? [{ fact: own, bindings: new Map() }] : [];
  const isVirtual = types.methods(around, callee.name).some(({ fact }) => fact.specifiers.includes("virtual"));
  const isField =
    types.field(around, callee.name) !== undefined ||
    (callee.kind === "member" &&
      !effect?.receiver &&
      names.nearest("variable", callee.name, frame.fn.file, () => true).length > 0);
  const isGlobal = callee.kind === "name" && names.variable(callee.name, callee.scope, frame.fn) !== undefined;
  const handsOver = (effect?.args ?? []).some(
    ({ kind, type }) => kind === "functions" || /function|callback/i.test(type?.type.name ?? ""),
  );
  return isLocal || isVirtual || isField || isGlobal || handsOver;
}
