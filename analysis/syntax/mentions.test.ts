import { expect, it } from "vitest";
import { show, storeOf } from "../../test/support/sources";

function read(text) {
  const { store } = storeOf(text);
  const outline = store.outline("a.cu");
  return { store, outline, fn: outline.functions.at(-1) };
}

it("lists the names that a function may change", () => {
  const { store, fn } = read(`#define SET(x) x = 0
    A::A() : m(n) { SET(a); b[i] = c; d.push_back(e); g((void**)&s->p, h); if (k == l) use(k & l); }`);
  expect([...store.changes(fn)].sort()).toEqual(["a", "b", "d", "m", "p", "s"]);
});

it("lists what is stored in a name, and finds the files that do so", () => {
  const { store, fn } = read("void f() { ops.run[0] = fast ? &one : two; n = size(v) + o.k; z = 0; }");
  expect([...store.stores(fn)].map(([name, values]) => [name, ...values].join(" "))).toEqual([
    "run fast one two",
    "n o",
    "z",
  ]);
  expect(["run", "z", "one"].map((word) => store.filesStoringTo(word))).toEqual([["a.cu"], [], []]);
});

it("reads a prototype's default arguments", () => {
  const { store, fn } = read("#define S cudaStreamPerThread\nvoid f(void (*done)(int), cudaStream_t s = S);");
  expect(fn.params.map(({ type, defaultAt }) => [type.callable, defaultAt?.macro.name])).toEqual([
    [true, undefined],
    [undefined, "S"],
  ]);
  expect([0, 1].map((index) => show(store.defaultArgument(fn, index)))).toEqual(["", "cudaStreamPerThread"]);
});

it("outlines usings, namespace aliases and the specifiers of a class", () => {
  const { store, outline } = read(`#define API __declspec(dllexport)
    using std::thread; namespace cg = a::groups; class API C { void f() { inner(); } };`);
  expect(outline.usings).toEqual([{ into: "", from: "std", name: "thread" }]);
  expect(outline.namespaceAliases).toEqual([{ name: "cg", target: ["a", "groups"] }]);
  expect(outline.classes[0].specifiers).toEqual(["exported", "API"]);
  expect([store.filesMentioning("using thread"), store.filesDeclaring("f"), store.filesDeclaring("inner")]).toEqual([
    ["a.cu"],
    ["a.cu"],
    [],
  ]);
});
