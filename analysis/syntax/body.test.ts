import { describe, expect, it } from "vitest";
import { nodesOf } from "../../test/support/nodes";
import { show, showLocal, storeOf } from "../../test/support/sources";

function bodyOf(text, files = {}) {
  const { store } = storeOf({ "a.cu": text, ...files });
  return store.body(store.outline("a.cu").functions.findLast((fn) => fn.bodyAt));
}
const read = (code, before = "", files = {}) =>
  show(bodyOf(`${before}\nvoid f() {\n${code}\n}\n`, files).block).slice(2, -2);

describe("statements and expressions", () => {
  it.each([
    ["std::lock_guard<std::mutex> g(m);", "let std::lock_guard<std::mutex> g = {m};"],
    ["T x(a, b), *y = &x, z[2];", "let T x = {a, b}, T* y = (&x), T[] z;"],
    ["cuda::atomic_ref<int, cuda::S> r(*p);", "let cuda::atomic_ref<int, cuda::S> r = {(*p)};"],
    ["std::lock_guard<M>(m); std::lock_guard<M>{m};", "std::lock_guard<M>(m); std::lock_guard<M>{m};"],
    ["x = (T)(y); (f)(a, b); z = (a) - b;", "x = cast<T>(y); f(a, b); z = (a - b);"],
    ["g((void**)&p, static_cast<const T*>(q));", "g(cast<void**>((&p)), cast<const T*>(q));"],
    ["k<A, B<C>><<<g, b, 0, s>>>(x); (f)<<<1, 2>>>();", "k<A, B<C>><<<g, b, 0, s>>>(x); f<<<1, 2>>>();"],
    ["k << <g, b>> > (x);", "k<<<g, b>>>(x);"],
    ["if (i < n && j > (m >> 1)) a->b.c[i]++;", "if (((i < n) && (j > (m >> 1)))) (++a->b.c[i]);"],
    ["auto [a, b] = g();", "let auto a = ?(g()), auto b = ?();"],
    ["extern __shared__ float s[];", "let extern __shared__ float[] s;"],
    ["for (int i = 0; i < n; i++)\n#pragma unroll\ng(i);", "loop (let int i = 0; (i < n); (++i)) g(i);"],
    ["for (auto& t : all) t.join(); do g(); while (0);", "loop (auto& t : all) t.join(); do (; 0; ) g();"],
    ['_Pragma("omp parallel for num_threads(2)") g();', "omp(parallel for) g();"],
    ["#pragma omp barrier\ng();", "omp(barrier) [ ] g();"],
    ['asm volatile("x" : "=r"(a) : "l"(p));', "?(a, p);"],
    ["if (auto p = g()) h(p);", "{ let auto p = g(); if (p) h(p); }"],
    ["switch (x) { case 1: a(); default: break; }", "switch (x) 1: [ a(); ] default: [ break; ]"],
    ["try { throw E(); } catch (...) { goto out; } out:;", "try { [ E(); throw; ] } catch { goto out; } out:"],
    ["t([&, n = g()] __device__ (int i) { return i; });", "t(device [auto n = g()](int i) { return i; });"],
    ["t([a{g(b)}, c, &d(e)] { h(a); });", "t([auto a = g(b), auto& d = e]() { h(a); });"],
    ["p = new T(a); delete[] p; s = (S){.a = 1, 2};", "p = new T{a}; delete p; s = S{a: 1, 2};"],
    ["n = sizeof(a) * ({ 1; }); using A = B*;", "n = (size(a) * ({ 1; })); alias A = B*;"],
    ["int try = 1, new; new = try; ok && g(x);", "let int try = 1, int new; new = try; (ok && g(x));"],
    ['x = 1\'000 + 0x10 + \'a\'; s = R"x(})x" "b";', 'x = ((1000 + 16) + 97); s = "}b";'],
    ["(g(a), ...); CHECK(h(b, int*));", "?(g(a)); CHECK(h(b, int));"],
    ["(a = 1, b).run(); if (c = 2, d) e(f = 3, g);", "(a = 1 , b).run(); if ((c = 2 , d)) e(f = 3, g);"],
    ["CHECK((k<T><<<g, b>>>(x)), n);", "CHECK(k<T><<<g, b>>>(x), n);"],
    ["static ::a::T const x{1}; T* const* p; ::new (p) T;", "let static const a::T x = {1}; let T** p; new T{};"],
    ["EXPORT T x UNUSED = 1; ALIGN(16) float y[4];", "let EXPORT UNUSED T x = 1; let ALIGN float[] y;"],
    ["T x(), y(z); void g(int); void (*h)(T) = g;", "let T x = {}, T y = {z}; let ; let void* h = g;"],
    ["f(*p)[0] = 1; x = (a[i]) - (g(b)) * c;", "f((*p))[0] = 1; x = (a[i] - (g(b) * c));"],
    ["struct S { int a; } s{1}; typedef S* P;", "let S s = {1}; alias P = S*;"],
    ["for (auto& [k, v] : m) g(v);", "loop (auto& v : m) g(v);"],
    ["FOR_EACH(i, n) { g(i); }", "loop (; FOR_EACH(i, n); ) { g(i); }"],
    ["switch (0) case 0: default: if (a) b(); else c();", "switch (0) default: [ if (a) b(); else c(); ]"],
    ["int class; virtual = class + this->template;", "let int class; virtual = (class + this->template);"],
    ["if (a) b(); IF_SET(c) { d(); } else { e(); }", "if (a) b(); IF_SET(c); { d(); } { e(); }"],
    ["if (a) do b(); while (0); else c();", "if (a) do (; 0; ) b(); else c();"],
    [
      "T* p(q); U& r(*s); for (; i < n && j > m;) g();",
      "let T* p = {q}; let U& r = {(*s)}; loop (; ((i < n) && (j > m)); ) g();",
    ],
    ["each(n, LAMBDA(int i) { a(i); }); TRACE(g()) h();", "each(n, ?(LAMBDA(i), ({ a(i); }))); ?(TRACE(g()), h());"],
    ["s = S{.a{1}}; p = &&out; g(x);", "s = S{a: {1}}; ?(p, out); g(x);"],
    ["a(); else b(); if (c) d();", "a(); b(); if (c) d();"],
    ["if (a) { g(1 +, h()); for (i = ; ) j(); } k()", "if (a) { g(?(1), h()); loop (?(i); ; ) j(); } k();"],
    ["t([&] { a.; b(); }, c);", "t([]() { ?(a); b(); }, c);"],
    ["TRACE(x)\ng();\nEXPECT({ h(); });", "TRACE(x); g(); EXPECT(({ h(); }));"],
    ["a(; b(); c. ; if (d) e();", "a(); b(); ?(c); if (d) e();"],
  ])("%s", (code, expected) => expect(read(code)).toBe(expected));

  it("reads default arguments, initialisers and a function-try-block", () => {
    const body = bodyOf("A::A(int n = 1, S s = {}) try : B<T>(n), m{2} { g(); } catch (...) { h(); }");
    expect(body.params.map(showLocal)).toEqual(["int n = 1", "S s = {}"]);
    expect(body.initialisers.map(({ name, value }) => name + show(value))).toEqual(["B{n}", "m{2}"]);
    expect(show(body.block)).toBe("{ try { g(); } catch { h(); } }");
  });
});

describe("conditionals", () => {
  it.each([
    [
      "#ifdef A\na();\n#elif B > 1 && !C\nb();\n#else\nc();\n#endif",
      "if (#defined(A)) [ a(); ] else if ((#B>1 && (!#C))) [ b(); ] else [ c(); ]",
    ],
    ["#if 0\na(;\n#elif defined __cplusplus\nb();\n#endif", "b();"],
    ["#define ON 2\n#if ON > 1\na();\n#else\nb();\n#endif", "a();"],
    ["g(1,\n#if A\n2\n#else\n3\n#endif\n);", "g(1, 2);"],
    [
      "#if A\nif (a()) {\n#else\nif (b()) {\n#endif\nc(); }",
      "if (#A) { if (a()) { c(); } } else { if (b()) { c(); } }",
    ],
  ])("%s", (code, expected) => expect(read(code)).toBe(expected));
});

describe("macros", () => {
  const rivals = (one, other) => `#ifdef T\n#define M(e) ${one}\n#else\n#define M(e) ${other}\n#endif`;
  it.each([
    ["#define GPU(x) cuda##x", "GPU(Free)(p);", "cudaFree(p);"],
    ["#define L(f, ...) g(#f, ##__VA_ARGS__)", "L(a); L(b, 1, 2);", 'g("a"); g("b", 1, 2);'],
    ["#define L(...) g(0 __VA_OPT__(,) __VA_ARGS__)", "L(); L(1);", "g(0); g(0, 1);"],
    ["#define a(x) b(x)\n#define b(x) a(x + 1)", "a(a(1));", "a((a((1 + 1)) + 1));"],
    ["#define N 1\n#undef N", "g(N);\n#define N 2\ng(N);", "g(N); g(2);"],
    [
      "#define cudaFree hipFree\n#define __shared__",
      "__shared__ int s; cudaFree(p);",
      "let __shared__ int s; cudaFree(p);",
    ],
    [rivals("record(e)", ""), "M(x);", "if (#defined(T)) [ record(x); ] else [ ]"],
    [rivals("a(e)", "b(e)"), "y = M(x);", "y = (#defined(T) ? a(x) : b(x));"],
  ])("%s", (before, code, expected) => expect(read(code, before)).toBe(expected));

  it("reads only the first arms of a large switch over types, and all of a small one", () => {
    const arms = Array.from({ length: 12 }, (_, n) => `case ${n}: { using T = T${n}; __VA_ARGS__ } break;`);
    const dispatch = `#define BY_TYPE(t, ...) switch (t) { ${arms.join(" ")} }`;
    const launches = (code) => read(`BY_TYPE(t, ${code} k<T><<<1, 1>>>();); after();`, dispatch).match(/<<<|after/g);
    expect(launches("")).toEqual([...Array(12).fill("<<<"), "after"]);
    expect(launches("g();".repeat(60))).toEqual(["<<<", "<<<", "after"]);
  });

  it("includes a file inside a function", () => {
    expect(read('#include "x.inc"', "", { "x.inc": "g(1);" })).toBe("g(1);");
  });

  it("places arguments where they are written, and the rest at the invocation", () => {
    const text = "#define CHECK(x) if (x) fail(1)\nvoid f() { CHECK(copy(a,  b)); }";
    const calls = [...nodesOf(bodyOf(text))].filter((node) => node.kind === "call");
    const cut = (range) => range && text.slice(range.start, range.end);
    expect(calls.map(({ at }) => [cut(at), cut(at.macro)]).sort()).toEqual([
      ["CHECK(copy(a,  b))", "fail(1)"],
      ["copy(a,  b)", undefined],
    ]);
  });
});
