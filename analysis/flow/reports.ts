/** Much code only writes a log or reports a failure, which orders nothing and releases nothing. */
import type { Call, Stmt } from "../facts/code";
import { children, declared, hasPart, type Code } from "../facts/walk";
import type { Lowering } from "./lowering";

/** Calls that may end a buffer's life or wait for it, to judge by their names. */
const TIDIES = /free|release|destroy|delete|clean|unref|sync|wait|lock|reset|put|close/i;

const LOGS = /log(?!ic)|trace|debug|warn|print|message/i;
const HARMLESS = /^(nothing|access|identity|atomic)$/;

const logs = new WeakMap<Stmt, ReadonlySet<string> | false>();
const known = new WeakMap<Stmt, Stmt>();

/** The `throw` that an arm from a macro ends in, if all before it only builds a message; else the arm itself. */
export function withoutReport(arm: Stmt): Stmt {
  if (!arm.at.macro) return arm;
  let kept = known.get(arm);
  if (!kept) {
    const end = lastOf(arm);
    known.set(arm, (kept = end.kind === "throw" && onlyReports(arm) ? end : arm));
  }
  return kept;
}

function lastOf(stmt: Stmt): Stmt {
  const once = stmt.kind === "loop" && !stmt.testFirst && stmt.test?.kind === "literal" && stmt.test.value === 0;
  const inner = once ? stmt.body : stmt.kind === "block" ? stmt.body.at(-1) : undefined;
  return inner ? lastOf(inner) : stmt;
}

function onlyReports(arm: Stmt): boolean {
  return !hasPart(
    arm,
    (code) =>
      /^(return|goto|break|continue|label|delete|lambda)$/.test(code.kind) ||
      (code.kind === "call" && (!("name" in code.callee) || TIDIES.test(code.callee.name))),
  );
}

/** Whether a statement only writes a log. It may still read memory, so a flow that watches some leaves none out. */
export function onlyLogs({ program, request, frame }: Lowering, stmt: Stmt): boolean {
  if (request.watch.length > 0 || (stmt.kind !== "expr" && !stmt.at.macro)) return false;
  let names = logs.get(stmt);
  if (names === undefined) logs.set(stmt, (names = namesInLog(stmt)));
  if (!names) return false;
  const { apis, calls, reach } = program;
  for (const name of names) if (!HARMLESS.test(apis.row(name)?.does ?? "nothing")) return false;
  return !calls
    .callees(frame.fn)
    .some((fn) => names.has(fn.name) && (fn.specifiers.includes("noreturn") || reach.acts(fn)));
}

/** What a statement calls, if it hands a text to a logger, changes nothing outside itself, and does not jump. */
function namesInLog(stmt: Stmt): ReadonlySet<string> | false {
  const [names, own] = [new Set<string>(), new Set<string>()];
  const found: Call[] = [];
  const isQuiet = (code: Code, inLog: boolean): boolean => {
    if (/^(return|goto|break|continue|throw|label|new|delete|lambda|omp|alias)$/.test(code.kind)) return false;
    for (const { name } of declared(code)) own.add(name);
    const changed =
      code.kind === "assign"
        ? code.target
        : code.kind === "unary" && /\+\+|--/.test(code.op)
          ? code.operand
          : undefined;
    if (changed && !(changed.kind === "name" && own.has(changed.name))) return false;
    let within = inLog;
    if (code.kind === "call") {
      if (!("name" in code.callee) || code.launch || TIDIES.test(code.callee.name)) return false;
      names.add(code.callee.name);
      const hasText = code.args.some((arg) => arg.kind === "literal" && typeof arg.value === "string");
      if (hasText && LOGS.test(code.callee.name)) within = found.push(code) > 0;
      // Beside the logger, only what asks for its level may be called.
      else if (!inLog && code.args.some((arg) => !arg.at.macro)) return false;
    }
    return children(code).every((child) => !child || isQuiet(child, within));
  };
  const isClosed = stmt.kind !== "declare" && (stmt.kind !== "block" || stmt.scoped);
  return isClosed && isQuiet(stmt, false) && found.length > 0 && names;
}
