import { describe, expect, it } from "vitest";
import { show, storeOf } from "../../test/support/sources";

const bodyIn = (store, path) => store.body(store.outline(path).functions.at(-1));

describe("includes", () => {
  it("resolve beside the file, then by the nearest suffix, and never to a stranger with a vendor's name", () => {
    const { store } = storeOf({
      "a/src/m.cu": '#include "own.h"\n#include <lib/u.h>\n#include <cuda.h>\n#define H "own.h"\n#include H',
      "a/src/own.h": '#include "m.cu"',
      "a/inc/lib/u.h": "",
      "b/lib/u.h": "",
      "b/cuda.h": "",
      Makefile: "",
    });
    expect(store.directives("a/src/m.cu").includes.map((each) => each.target)).toEqual([
      "a/src/own.h",
      "a/inc/lib/u.h",
      undefined,
      "a/src/own.h",
    ]);
    expect([...store.visibleFrom("a/src/own.h")]).toEqual(["a/src/own.h", "a/src/m.cu", "a/inc/lib/u.h"]);
    expect(store.includers("a/inc/lib/u.h")).toEqual(["a/src/m.cu"]);
    expect(store.buildPaths()).toEqual(["Makefile"]);
  });
});

describe("macros of other files", () => {
  it("come from the includer, but a name that it redefines stays as written", () => {
    const { store } = storeOf({
      "a.c": '#define GO run()\n#define NAME a\n#include "t.inc"\n#undef NAME\n#define NAME b\n#include "t.inc"',
      "t.inc": "void NAME() { GO; g(THREADS_X); }",
      "far.h": "#define THREADS_X 8",
    });
    expect(store.outline("t.inc").functions[0].name).toBe("NAME");
    expect(show(bodyIn(store, "t.inc").block)).toBe("{ run(); g(THREADS_X); }");
  });

  it("are seen through by lookups, as when everything is read", () => {
    const files = {
      "m.h":
        "#define GPU(x) cuda##x\n#define CAT(a, b) a##b\n#define MARK(e) GPU(EventRecord)(e)\n#define RUN k<<<1, 1>>>()",
      "a.cu": '#include "m.h"\nvoid a() { MARK(e); }\nvoid other() { RUN; }',
      "b.cu": '#include "m.h"\nvoid b() { CAT(cuda, EventRecord)(e); }',
      "c.cu": 'void c() {\n#include "c.inc"\n}',
      "c.inc": "cudaEventRecord(e);",
      "d.cu": "void d() { /* cudaEventRecord */ }",
    };
    const { store } = storeOf(files);
    const users = storeOf(files, { eager: true }).store.filesUsing("cudaEventRecord");
    expect(users).toEqual(["a.cu", "b.cu", "c.cu"]);
    expect(store.filesUsing("cudaEventRecord")).toEqual(expect.arrayContaining(users));
    expect(store.filesUsing("cudaEventRecord")).not.toContain("d.cu");
    expect(store.functionsUsing("a.cu", "cudaEventRecord").map((fn) => fn.name)).toEqual(["a"]);
    expect(store.filesUsing("<<<")).toContain("a.cu");
  });
});

describe("edits", () => {
  const header = (macro, code) => `#define GO ${macro}\ninline void h() { ${code} }`;
  const start = () =>
    storeOf({ "h.h": header("run()", ""), "a.cu": '#include "h.h"\nvoid f() {\nGO;\n#if X\nx();\n#endif\n}' });

  it("inside a header's function leave its includers' answers alone", () => {
    const { store, memory } = start();
    const answers = memory.remember(() => [
      bodyIn(store, "a.cu"),
      store.visibleFrom("a.cu"),
      store.includers("h.h"),
      store.filesUsing("run"),
      store.filesDefining("function", "h"),
    ]);
    const before = answers(0);
    store.setFile("h.h", header("run()", "typed(1);"));
    expect(answers(0)).toBe(before);
    expect(store.filesUsing("typed")).toEqual(["h.h"]);
  });

  it("to a macro, the settings or the set of files reach what depends on them", () => {
    const { store } = start();
    const shown = () => show(bodyIn(store, "a.cu").block);
    expect(shown()).toBe("{ run(); if (#X) [ x(); ] }");
    store.setFile("h.h", header("walk()", ""));
    expect(shown()).toBe("{ walk(); if (#X) [ x(); ] }");
    store.setMacros({ X: false });
    expect(shown()).toBe("{ walk(); }");
    store.removeFile("h.h");
    expect(shown()).toBe("{ GO; }");
  });

  it("keep the index right when it is compacted", () => {
    const { store } = start();
    const names = Array.from({ length: 200 }, (_, n) => `v${n}`).join();
    for (let edit = 0; edit < 300; edit++) {
      store.setFile("b.c", `int ${names}, n${edit};`);
      expect([store.filesMentioning(`n${edit}`), store.filesMentioning(`n${edit - 1}`)]).toEqual([["b.c"], []]);
    }
    expect(store.filesDefining("function", "f")).toEqual(["a.cu"]);
  });
});
