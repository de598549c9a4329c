import { expect, it } from "vitest";
import { mutate } from "./operations";

const apply = (edit, text) => mutate(`first\n${text}\nlast\n`, { path: "a.cu", line: 2, ...edit });

it.each([
  [{ operation: "delete" }, "  wait(e); // why", ";"],
  [{ operation: "delete", lastLine: 3 }, "CHECK(\r\n  wait(e));\r", ";\n"],
  [{ operation: "drop-stream" }, "k<<<1, 2, 0, job.stream>>>(a);", "k<<<1, 2, 0, 0>>>(a);"],
  [{ operation: "drop-stream" }, "CHECK(clear(a, stream2));", "CHECK(clear(a, 0));"],
  [{ operation: "drop-wait" }, "q.memcpy(a, b, n).wait();", "q.memcpy(a, b, n);"],
  [{ operation: "narrow-scope" }, "atomicCAS_system(p, 0, 1);", "atomicCAS(p, 0, 1);"],
  [{ operation: "narrow-scope" }, "atomicAdd(p, 1);", "atomicAdd_block(p, 1);"],
  [{ operation: "narrow-scope" }, "atomic<int, thread_scope_device> n;", "atomic<int, thread_scope_block> n;"],
  [{ operation: "make-static" }, "extern std::mutex m;", "static std::mutex m;"],
  [{ operation: "make-static" }, "  Lock acquire()", "static Lock acquire()"],
  [{ operation: "own-lock" }, "scoped_lock g(\n  m[i]);", "static std::mutex ownMutex; scoped_lock g(ownMutex);\n"],
  [{ operation: "move", line: 3, to: 2 }, "class A {\n  static Lock m;", "static Lock m; class A {\n"],
  [{ operation: "unqualify" }, "std::scoped_lock g(n::A::m);", "std::scoped_lock g(n::m);"],
])("%o changes %j", (edit, before, after) => {
  expect(apply(edit, before)).toBe(`first\n${after}\nlast\n`);
});

it.each([
  [{ operation: "delete" }, "CHECK(\n  wait(e));"],
  [{ operation: "delete", line: 3 }, "CHECK(\n  wait(e));"],
  [{ operation: "delete", line: 99 }, "wait(e);"],
  [{ operation: "narrow-scope" }, "n++;\natomicAdd(p, 1);"],
  [{ operation: "move" }, "static Lock m;"],
  [{ operation: "misspelt" }, "wait(e);"],
])("%o refuses %j", (edit, text) => {
  expect(() => apply(edit, text)).toThrow(/does not apply to a\.cu:\d+/);
});
