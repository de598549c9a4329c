import { describe, expect, it } from "vitest";
import { applyEdits } from "../edits";
import {
  addInclude,
  freshName,
  indentUnit,
  insertBefore,
  joinName,
  lineEnd,
  realigned,
  remove,
  surround,
} from "./style";

const run = (text) => ({ file: "f", start: text.indexOf("run();"), end: text.indexOf("run();") + 6 });
const before = (text, braceless) => applyEdits(text, insertBefore(text, run(text), ["a();"], braceless));
const after = (text, braceless) => applyEdits(text, surround(text, run(text), { after: ["z();"] }, braceless));

it("reads a file's line end and indentation", () => {
  expect([lineEnd("a\r\nb\r\nc\n"), lineEnd("a\n"), lineEnd("")]).toEqual(["\r\n", "\n", "\n"]);
  expect([indentUnit("f() {\n\tif (x) {\n\t\ty;\n"), indentUnit("f() {\r\n  x;\r\n}")]).toEqual(["\t", "  "]);
});

describe("inserting statements", () => {
  it("keeps indentation, line ends and a trailing comment", () => {
    expect(before("{\r\n\trun(); // c\r\n}")).toBe("{\r\n\ta();\r\n\trun(); // c\r\n}");
    expect(after("{\r\n\trun(); // c\r\n}")).toBe("{\r\n\trun(); // c\r\n\tz();\r\n}");
  });

  it("stays on a shared line", () => {
    expect([before("{ run(); }"), after("if (x) run();", true)]).toEqual(["{ a(); run(); }", "if (x) { run(); z(); }"]);
  });

  it("gives a braceless body braces", () => {
    expect(before("  if (x)\n    run();\n", true)).toBe("  if (x) {\n    a();\n    run();\n  }\n");
    expect(before("if (x) // why (y)\n  run();\n", true)).toBe("if (x) // why (y)\n  {\n  a();\n  run();\n  }\n");
  });

  it("continues a macro's lines", () => {
    const macro = "#define M \\\n  run();  \\\n  end();\n";
    expect(before(macro)).toBe("#define M \\\n  a();    \\\n  run();  \\\n  end();\n");
    expect(after(macro)).toBe("#define M \\\n  run();  \\\n  z();    \\\n  end();\n");
    expect(after("#define M \\\n  run();\nint x;")).toBe("#define M \\\n  run(); \\\n  z();\nint x;");
  });
});

it.each([
  ["{\n  run();\n}", "{\n}"],
  ["{ run(); x; }", "{ x; }"],
  ["#define M \\\n  run(); \\\n  x;\n", "#define M \\\n  x;\n"],
  ["#define M \\\n  run();\nint x;", "#define M \\\n  \nint x;"],
])("removes the statement from %j", (text, expected) => {
  expect(applyEdits(text, [remove(text, run(text))])).toBe(expected);
});

it.each([
  ["#include <map>\n#include <vector>\n", "#include <map>\n#include <mutex>\n#include <vector>\n"],
  ["#include <a.hpp>\n#include <z.hpp>\n", "#include <a.hpp>\n#include <z.hpp>\n#include <mutex>\n"],
  [
    "#include <a.hpp>\n#include <z.hpp>\n\n#include <vector>\n",
    "#include <a.hpp>\n#include <z.hpp>\n\n#include <mutex>\n#include <vector>\n",
  ],
  ["#include <mutex>\n", "#include <mutex>\n"],
  ["#include <map>", "#include <map>\n#include <mutex>\n"],
  ["#ifdef A\n#include <mutex>\n#endif\n", "#include <mutex>\n\n#ifdef A\n#include <mutex>\n#endif\n"],
  ["#ifndef G\n#define G\nint x;\n#endif\n", "#ifndef G\n#define G\n#include <mutex>\n\nint x;\n#endif\n"],
  ["#pragma once\r\n\r\nint x;\r\n", "#pragma once\r\n#include <mutex>\r\n\r\nint x;\r\n"],
  ["// Licence\n\n// About x\nint x;\n", "// Licence\n\n#include <mutex>\n\n// About x\nint x;\n"],
])("adds an include to %j", (text, expected) => {
  expect(applyEdits(text, addInclude(text, "f", "<mutex>"))).toBe(expected);
});

it("keeps a macro's backslashes in their column", () => {
  const text = "#define M     \\\n  run();      \\\n  x;";
  const edits = realigned(text, [{ ...run(text), text: "runFast();" }]);
  expect(applyEdits(text, edits)).toBe("#define M     \\\n  runFast();  \\\n  x;");
});

it("makes names that fit and do not clash", () => {
  expect(freshName("lock", (name) => ["lock", "lock2"].includes(name))).toBe("lock3");
  expect([joinName("busyLock", "shared", "busyLock"), joinName("a_b", "shared", "a_b")]).toEqual([
    "sharedBusyLock",
    "shared_a_b",
  ]);
});
