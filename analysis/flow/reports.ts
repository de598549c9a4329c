/** Checking macros spend most of their code on the report of a failure, which orders nothing and releases nothing. */
import type { Stmt } from "../facts/code";
import { walk } from "../facts/walk";

/** Calls that may end a buffer's life or wait for it, to judge by their names. */
const TIDIES = /free|release|destroy|delete|clean|unref|sync|wait|lock|reset|put|close/i;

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
  let only = true;
  walk(arm, (code) => {
    if (/^(return|goto|break|continue|label|delete|lambda)$/.test(code.kind)) only = false;
    else if (code.kind === "call" && (!("name" in code.callee) || TIDIES.test(code.callee.name))) only = false;
  });
  return only;
}
