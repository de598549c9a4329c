import { expect, test } from "vitest";
import { functionNamed, programOf } from "../../test/support/programs";
import { chainsTo, route } from "./routes";

const TWO = "struct A { void work() {} }; struct B { void work() {} };";
const SPACES = "namespace a { void work() {} } namespace b { void work() {} }";
const TABLES = "struct Ops { void (*go)(); }; struct Other { void (*go)(); }; void work() {} Ops ops = { work };";

test.each([
  ["a plain call", "work", "void work() {} void top() { work(); }", "resolved"],
  ["an address", "work", "void work() {} void top() { start(&work); }", "resolved"],
  ["a template argument", "work", "void work() {} void top() { start<work>(); }", "resolved"],
  ["a local functor", "work", "void work() {} void top() { Functor work; work(); }", "none"],
  ["a local of an ended block", "work", "void work() {} void top() { { int work; } work(); }", "resolved"],
  ["a prototype in the body", "work", "int work(int) {} void top() { int work(int); work(1); }", "resolved"],
  ["a parameter", "work", "void work() {} void top(Fn work) { work(); }", "none"],
  ["a member of that name", "work", "void work() {} struct C { void work(); void top() { work(); } };", "none"],
  ["a method of that name", "work", "void work() {} void top(Thing t) { t.work(); }", "none"],
  ["the namespace", "a::work", `${SPACES} void top() { a::work(); }`, "resolved"],
  ["another namespace", "a::work", `${SPACES} void top() { b::work(); }`, "none"],
  ["from inside another namespace", "a::work", `${SPACES} namespace b { void top() { work(); } }`, "none"],
  ["a using directive", "a::work", `${SPACES} using namespace a; void top() { work(); }`, "resolved"],
  ["the standard library", "work", "void work() {} void top() { std::work(); }", "none"],
  ["an overload by a literal", "work", 'void work(Mat) {} void work(std::string) {} void top() { work("x"); }', "none"],
  ["an overload by count", "work", "void work(int) {} void work() {} void top() { work(); }", "none"],
  ["an overload by type", "work", "void work(float*) {} void work(Mat) {} void top(Mat m) { work(m); }", "none"],
  [
    "a default argument",
    "work",
    "void work(int n = 0); void work(int n) {} void work(int, int) {} void top() { work(); }",
    "resolved",
  ],
  ["the object's class", "A::work", `${TWO} void top(A* a) { a->work(); }`, "resolved"],
  ["another class", "A::work", `${TWO} void top(B* b) { b->work(); }`, "none"],
  ["a smart pointer", "A::work", `${TWO} void top() { auto a = std::make_unique<A>(); a->work(); }`, "resolved"],
  ["a range", "A::work", `${TWO} void top(std::vector<A> all) { for (auto& a : all) a.work(); }`, "resolved"],
  ["a type from outside", "A::work", "struct A { void work() {} }; void top(Mat m) { m.work(); }", "none"],
  ["an unknown type", "A::work", `${TWO} void top() { find()->work(); }`, "none"],
  ["an unknown type and one class", "A::work", "struct A { void work() {} }; void top() { find()->work(); }", "name"],
  ["a template's parameter", "A::work", `${TWO} template <class T> void top(T t) { t.work(); }`, "template"],
  [
    "a virtual call",
    "D::work",
    "struct I { virtual void work(); }; struct D : I { void work() {} }; void top(I& i) { i.work(); }",
    "resolved",
  ],
  ["a constructor", "A::A", "struct A { A() {} }; void top() { A a; }", "resolved"],
  ["a pointer to the class", "A::A", "struct A { A() {} }; void top() { A* a = find(); }", "none"],
  ["a table's slot", "work", `${TABLES} void top(Ops* o) { o->go(); }`, "resolved"],
  ["another table's slot", "work", `${TABLES} void top(Other* o) { o->go(); }`, "none"],
])("%s", (_, name, text, proof) => {
  const program = programOf(text);
  const [top, fn] = ["top", name].map((each) => functionNamed(program, each));
  expect(program.calls.reference(top, fn)?.proof ?? "none").toBe(proof);
  expect(program.calls.callers(fn).includes(top)).toBe(proof !== "none");
});

test("the shortest chain from an entry comes with each call along it", () => {
  const program = programOf(`static void work() {} static void step() { work(); }
    static void detour() { step(); } void far() { detour(); } void near() { step(); }`);
  const chain = [...chainsTo(program, functionNamed(program, "work"))].find(([fn]) => program.entries.entry(fn));
  const { calls, guessed } = route(program, chain);
  expect(calls.map(({ caller, at }) => `${caller.name}: ${program.spelling(at)}`)).toEqual([
    "near: step()",
    "step: work()",
  ]);
  expect(guessed).toBeUndefined();
});

test("a call that only a name supports is a guess", () => {
  const program = programOf("struct A { void work() {} }; void top() { find()->work(); }");
  const chain = ["top", "work"].map((name) => functionNamed(program, name));
  expect(route(program, chain).guessed.name).toBe("work");
});

test("a private method that nothing calls has no entry", () => {
  const program = programOf("class A { void work(int) {} public: void work() {} };");
  expect(program.entries.entry(functionNamed(program, "work"))).toBeUndefined();
});
