/** Checking macros spend most of their code on the report of a failure, which orders nothing and releases nothing. */
import type { Stmt } from "../facts/code";
import { declared, walk } from "../facts/walk";

/** Calls that may end a buffer's life, wait for it or start more work, to judge by their names. */
const ACTS = /free|release|destroy|delete|clean|unref|sync|wait|lock|reset|put|close|cpy|copy|record|launch/i;
const JUMP = /^(return|goto|break|continue|throw)$/;
const PLACE = /^__(FILE|LINE)__$/;

const known = new WeakMap<Stmt, Stmt>();

/** The jump that an arm from a macro ends in, if all before it only makes a message; else the arm itself. */
export function withoutReport(arm: Stmt): Stmt {
  if (!arm.at.macro) return arm;
  let kept = known.get(arm);
  if (!kept) {
    const end = lastOf(arm);
    known.set(arm, (kept = endsArm(end) && onlyReports(arm, end) ? end : arm));
  }
  return kept;
}

/** A `break` or `continue` may belong to a `do … while (0)` inside the arm. */
function endsArm({ kind }: Stmt): boolean {
  return kind === "throw" || kind === "return" || kind === "goto";
}

function lastOf(stmt: Stmt): Stmt {
  const once = stmt.kind === "loop" && !stmt.testFirst && stmt.test?.kind === "literal" && stmt.test.value === 0;
  const inner = once ? stmt.body : stmt.kind === "block" ? stmt.body.at(-1) : undefined;
  return inner ? lastOf(inner) : stmt;
}

function onlyReports(arm: Stmt, end: Stmt): boolean {
  const own = new Set<string>();
  const found = { acts: false, tells: false, assigns: false };
  walk(arm, (code) => {
    for (const { name } of declared(code)) own.add(name);
    if (code.kind === "name") found.tells ||= PLACE.test(code.name);
    else if (code.kind === "assign") found.assigns ||= code.target.kind !== "name" || !own.has(code.target.name);
    else if (code.kind === "call")
      found.acts ||= code.launch !== undefined || !("name" in code.callee) || ACTS.test(code.callee.name);
    else found.acts ||= code !== end && (JUMP.test(code.kind) || /^(label|delete|lambda)$/.test(code.kind));
  });
  // After any jump but a `throw`, the function goes on with what the arm has left behind.
  walk(end, (code) => (found.acts ||= code.kind === "name" && own.has(code.name)));
  return !found.acts && (end.kind === "throw" || (found.tells && !found.assigns));
}
