import { expect, it } from "vitest";
import { show, showType, storeOf } from "../../test/support/sources";

const named = (fact) => [...fact.scope, fact.name].join("::");

/** Also holds the scan to the outline: it must list the file for each definition. */
function read(text) {
  const { store } = storeOf(text);
  const { functions, variables, classes, aliases, enumerators } = store.outline("a.cu");
  const free = (facts) => facts.filter((fact) => !fact.owner);
  const defined = {
    function: functions.filter((fn) => fn.bodyAt),
    variable: free(variables),
    class: classes,
    alias: free(aliases),
    enumerator: enumerators,
  };
  for (const [kind, facts] of Object.entries(defined)) {
    for (const { name } of facts) expect(store.filesDefining(kind, name), `${kind} ${name}`).toEqual(["a.cu"]);
  }
  return [
    ...classes.map((fact) => `class ${named(fact)}${fact.bases.map((base) => `:${showType(base)}`).join("")}`),
    ...functions.map((fn) =>
      `${showType(fn.returns)} ${named(fn)}(${fn.params.map((p) => `${showType(p.type)} ${p.name}`.trim()).join(", ")})${fn.bodyAt ? "{}" : ""}`.trim(),
    ),
    ...variables.map((fact) => `${showType(fact.type)} ${named(fact)}`),
    ...aliases.map((fact) => `${named(fact)}=${showType(fact.type)}`),
    ...enumerators.map((fact) => `${named(fact)}=${fact.value}`),
  ].join("; ");
}

it.each([
  ["namespace a::b { template <class T = int> auto f(const T& x) -> T* {} }", "T* a::b::f(const T& x){}"],
  [
    "struct A : public B<int> { A() : x{1} {} ~A(); void operator()(int) const {} int x; };",
    "class A:B<int>; A::A(){}; A::~A(); void A::operator()(int){}; int A::x",
  ],
  ["typedef struct { union { int a; }; void (*done)(int); } S, *P;", "class S; int S::a; void* S::done; P=S*"],
  [
    '#ifdef __cplusplus\nextern "C" {\n#endif\nint new, *try, class[2];\n#ifdef __cplusplus\n}\n#endif',
    "int new; int* try; int[] class",
  ],
  ["EXPORT Status CALL run(T x) NOEXCEPT {} static int n ALIGNED(16);", "Status run(T x){}; int n"],
  ["REGISTER(x)\nvoid f() {}\nTEST(a, b) {}", "void f(){}; TEST(a, b){}"],
  [
    "#define NS namespace n {\n#define DEF(T) void f_##T(T x) {}\nNS DEF(int) DEF(U) }",
    "void n::f_int(int x){}; void n::f_U(U x){}",
  ],
  ["#define CAT(a, b) a##b\nvoid CAT(run_, fast)() {}", "void run_fast(){}"],
  ["#if A\nint f() {}\n#else\nlong f() {}\n#endif\n#if 0\nint g() {}\n#endif", "int f(){}; long f(){}"],
  ["#if A\nint f(int a) {\n#else\nint f() {\n#endif\n}\nint g;", "int f(int a){}; int g"],
  [
    "enum class E { a, b = 1 << 2, c }; using V = std::vector<int>; T x(1); T y(U);",
    "T y(U); T x; V=std::vector<int>; E::a=0; E::b=4; E::c=5",
  ],
  ["void f() {\n  if (x) {\n}\nvoid g() {}", "void f(){}; void g(){}"],
  ["void f() {\n  x();\nvoid g() {}", "void f(){}; void g(){}"],
  ["namespace n {\nvoid f() {\n  }\n  x();\n}\nvoid g() {}\n}", "void n::f(){}; void n::g(){}"],
  ["void f(int a,\nvoid g() {}", "void g(){}"],
  ["void f() {\n<<<<<<< a\n  if (x) {\n=======\n  if (y) {\n>>>>>>> b\n  }\n}\nvoid g() {}", "void f(){}; void g(){}"],
])("%s", (text, expected) => expect(read(text)).toBe(expected));

it("gives specifiers, linkage and arms", () => {
  const { store } = storeOf(`#ifndef G\n#define G\n#if W\n#define API __declspec(dllexport)\n#else\n#define API\n#endif
#ifndef X\nextern "C" API __global__ void k() {}\n#endif\nnamespace { __constant__ float c[2] = {1, 2}; }\n#endif`);
  const {
    functions: [kernel],
    variables: [symbol],
  } = store.outline("a.cu");
  expect(kernel.specifiers).toEqual(expect.arrayContaining(["extern-c", "API", "exported", "__global__"]));
  expect(kernel.arms).toEqual([{ condition: "defined(X)", holds: false }]);
  expect(symbol).toMatchObject({ internal: true, specifiers: ["__constant__"], arms: [] });
  expect(show(store.initialiser(symbol))).toBe("{1, 2}");
  expect(store.directives("a.cu").guarded).toBe(true);
});
