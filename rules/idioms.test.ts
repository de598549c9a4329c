/** One hazard, written in the many ways that C++ allows. `«safe|wrong»` marks where the two versions of a text differ. */
import { describe, expect, it } from "vitest";
import { checkerWith, flagged } from "../test/support/cases";

async function rulesOn(text, version) {
  const chosen = text.replace(/«(.*?)»/g, (_, both) => both.split("|")[version]);
  return flagged(await checkerWith({ "a.cu": chosen })).map((place) => place.split(" ")[0]);
}

async function tellsApart(rule, text) {
  expect({ safe: await rulesOn(text, 0), wrong: await rulesOn(text, 1) }).toEqual({ safe: [], wrong: [rule] });
}

const STREAMS = `cudaStream_t s, t, u; ${[..."stu"].map((name) => `cudaStreamCreate(&${name});`).join(" ")}`;
const KERNELS =
  "__global__ void put(int* d) { *d = 1; } __global__ void get(const int* d, int* o) { *o = *d; } void fill(int*);";
const AT_EXIT = "template <class F> struct AtExit { F f; AtExit(F g) : f(std::move(g)) {} ~AtExit() { f(); } };";

describe("a wait for a stream", () => {
  it.each([
    ["in a fold", "template <class... T> void all(T... x) { (cudaStreamSynchronize(x), ...); }", "all(u, «s|t»);"],
    ["in an array", "", "cudaStream_t a[] = {u, «s|t»}; for (int i = 0; i < 2; i++) cudaStreamSynchronize(a[i]);"],
    ["in a container", "", "std::array<cudaStream_t, 2> a{u, «s|t»}; for (auto x : a) cudaStreamSynchronize(x);"],
    ["in a tuple", "", "auto p = std::make_tuple(1, «s|t»); cudaStreamSynchronize(std::get<1>(p));"],
    ["in a pair", "", "auto p = std::make_pair(1, «s|t»); cudaStreamSynchronize(p.second);"],
    [
      "that is untied",
      "",
      "int n; cudaStream_t x; std::tie(n, x) = std::make_pair(1, «s|t»); cudaStreamSynchronize(x);",
    ],
    ["that is applied", "", "std::apply(cudaStreamSynchronize, std::make_tuple(«s|t»));"],
    [
      "as a template argument",
      "template <auto F, class... A> void call(A&&... a) { F(std::forward<A>(a)...); }",
      "call<cudaStreamSynchronize>(«s|t»);",
    ],
    [
      "under a template's default",
      "template <bool Async = false> void end(cudaStream_t x) { if constexpr (!Async) cudaStreamSynchronize(x); }",
      "end«|<true>»(s);",
    ],
    [
      "under a string",
      'void end(cudaStream_t x, const std::string& how) { if (how == "wait") cudaStreamSynchronize(x); }',
      'end(s, "«wait|go»");',
    ],
    ["in a scope guard", AT_EXIT, "{ AtExit g([&] { cudaStreamSynchronize(«s|t»); }); }"],
    [
      "behind an inherited constructor",
      `struct Base { Base(cudaStream_t x) : own(x) {} cudaStream_t own; };
       struct Queue : Base { using Base::Base; void end() { cudaStreamSynchronize(this->own); } };`,
      "Queue q(«s|t»); q.end();",
    ],
    [
      "by a flag that a host function raises",
      "void raise(void* flag) { *(std::atomic<bool>*)flag = true; }",
      "std::atomic<bool> f{false}; cudaLaunchHostFunc(s, raise, &f); «while (!f) {}|»",
    ],
  ])("%s", (_, before, wait) =>
    tellsApart(
      "inflight-host-buffer",
      `${before} int run(const int* d) { ${STREAMS} int* h; cudaMallocHost(&h, 4);
       cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s); ${wait} return h[0]; }`,
    ),
  );
});

describe("a copy and its wait that are chosen in two places", () => {
  const [copy, wait] = ["cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);", "«cudaStreamSynchronize(s);|»"];
  const PARAMS = "int* h, int* d, cudaStream_t s";
  it.each([
    [
      "by specialised functions",
      `struct Gpu {}; struct Cpu {}; template <class X> void end(cudaStream_t s);
       template <> void end<Gpu>(cudaStream_t s) { ${wait} } template <> void end<Cpu>(cudaStream_t s) { (void)s; }`,
      `${copy} end<Gpu>(s);`,
    ],
    [
      "by the arms of an #if",
      `\n#ifdef GPU\nvoid fetch(${PARAMS}) { ${copy} } void end(cudaStream_t s) { ${wait} }
       #else\nvoid fetch(${PARAMS}) { memcpy(h, d, 4); } void end(cudaStream_t s) { (void)s; }\n#endif\n`,
      "fetch(h, d, s); end(s);",
    ],
    [
      "by two macros",
      "",
      `\n#ifdef HAVE_CUDA\n${copy}\n#endif\n#if HAVE_«GPU|DEBUG»\ncudaStreamSynchronize(s);\n#endif\n`,
    ],
    [
      "by either of two flags",
      "extern bool a, b;",
      `if (a || b) ${copy} if (a) cudaStreamSynchronize(s); else if (b) { ${wait} }`,
    ],
    [
      "by two spellings of a trait",
      "",
      `if constexpr (std::is_same_v<T, float>) ${copy} if constexpr (std::is_same<T, float>::value) { ${wait} }`,
    ],
  ])("%s", (_, before, body) =>
    tellsApart(
      "inflight-host-buffer",
      `${before} template <class T> int run(int* d, cudaStream_t s) { int* h; cudaMallocHost(&h, 4); ${body} return h[0]; }`,
    ),
  );
});

describe("a pinned buffer", () => {
  const upload = "cudaMemcpyAsync(d, h, sizeof(int), cudaMemcpyHostToDevice, s);";
  it.each([
    ["of which one element is sent", "", `${upload} h[«1|0»] = 2;`],
    [
      "that is refilled after the first offset",
      "",
      `for (int at = 0; at < n; at += n / 4) { «if (at != 0) cudaStreamSynchronize(s);|» fill(h); ${upload} }`,
    ],
    [
      "whose slots say that they are in use",
      "",
      `bool busy[2] = {}; for (int i = 0; i < n; i++) {
         «if (busy[i % 2]) cudaStreamSynchronize(s);|» fill(h); ${upload} busy[i % 2] = busy[1 - i % 2] = true; }`,
    ],
    [
      "whose copy and wait ask one object in two ways",
      "struct Mode { bool gpu; bool onGpu() const { return gpu; } }; extern Mode mode;",
      `if (mode.onGpu()) ${upload} «if (mode.gpu) cudaStreamSynchronize(s);|» fill(h);`,
    ],
  ])("%s", (_, before, body) =>
    tellsApart(
      "inflight-host-buffer",
      `${KERNELS} ${before} void run(int* d, int n, cudaStream_t s) { int* h; cudaMallocHost(&h, 8); ${body} }`,
    ),
  );
});

describe("a lock", () => {
  const work = "cudaMemcpyToSymbol(gain, &x, 4); scale<<<1, 1>>>(o);";
  it.each([
    [
      "in a member",
      "static std::mutex m; struct Turn { std::lock_guard<std::mutex> l; Turn() : l(m) {} };",
      "Turn g;",
      "",
    ],
    [
      "in a returned object",
      `struct Access { std::unique_lock<std::mutex> l; }; static std::mutex m;
       Access enter() { return Access{std::unique_lock<std::mutex>(m)}; }`,
      "auto g = enter();",
      "",
    ],
    ["that is never destroyed", "", "static std::mutex& m = *new std::mutex; std::lock_guard<std::mutex> g(m);", ""],
    [
      "that a guard releases",
      "static std::mutex m;",
      "{ std::unique_lock<std::mutex> g(m); g.release(); }",
      "m.unlock();",
    ],
    ["that is a semaphore", "static std::binary_semaphore m{1};", "m.acquire();", "m.release();"],
    ["that a scope guard ends", `static std::mutex m; ${AT_EXIT}`, "m.lock(); AtExit g([&] { m.unlock(); });", ""],
  ])("%s", (_, before, take, give) =>
    tellsApart(
      "copy-then-launch",
      `__constant__ int gain; __global__ void scale(int* o) { *o = gain; } ${before}
       void run(int x, int* o) { { ${take} «${work}|» ${give} } «|${work}» }`,
    ),
  );
});

describe("work on two streams", () => {
  const record = "cudaEvent_t e; cudaEventCreate(&e); cudaEventRecord(e, s);";
  const launch = (args) => `cudaLaunchKernel((void*)get, 1, 1, ${args}, 0, «s|t»);`;
  it.each([
    [
      "that are forked from a container",
      `${record} std::vector<cudaStream_t> all{u«, t|»}; for (auto x : all) cudaStreamWaitEvent(x, e); get<<<1, 1, 0, t>>>(d, o);`,
    ],
    [
      "on parts that are carved from one buffer",
      "size_t at = 0; int* x = o + at; «at += 64;|» int* y = o + at; put<<<1, 1, 0, s>>>(x); put<<<1, 1, 0, t>>>(y);",
    ],
    [
      "on buffers from an unseen allocator",
      "int* x = (int*)pool::allocate(4); int* y = «(int*)pool::allocate(4)|x»; put<<<1, 1, 0, s>>>(x); put<<<1, 1, 0, t>>>(y);",
    ],
    [
      "that take turns as their buffers do",
      `cudaStream_t two[2]; int* slots[2]; for (int i = 0; i < 2; i++) cudaStreamCreate(&two[i]);
       for (int i = 0; i < 8; i++) put<<<1, 1, 0, two[i % 2]>>>(slots[(i + 1) % «2|3»]);`,
    ],
    ["with arguments in a vector", `std::vector<void*> args = {&d, &o}; ${launch("args.data()")}`],
    ["with arguments that are set one by one", `void* args[2]; args[0] = &d; args[1] = &o; ${launch("args")}`],
  ])("%s", (_, body) =>
    tellsApart(
      "unordered-streams",
      `${KERNELS} void run(int* d, int* o) { ${STREAMS} put<<<1, 1, 0, s>>>(d); ${body} }`,
    ),
  );

  it.each([
    ["a span", "cuda::std::span<int> v(p, 4); «*o = v[0]|v[0] = 1»;"],
    ["an aligned pointer", "int* q = static_cast<int*>(__builtin_assume_aligned(p, 16)); «*o = *q|*q = 1»;"],
    ["unseen code", "«vendor::dot|vendor::store»(p, 4);"],
  ])("where a kernel goes through %s", (_, body) =>
    tellsApart(
      "unordered-streams",
      `${KERNELS} __global__ void use(int* p, int* o) { ${body} }
       void run(int* d, int* a, int* b) { ${STREAMS} use<<<1, 1, 0, s>>>(d, a); get<<<1, 1, 0, t>>>(d, b); }`,
    ),
  );
});

it("sees a read just before the wait, in a function that pins nothing itself", () =>
  tellsApart(
    "inflight-host-buffer",
    `struct Pinned { int* p; Pinned() { cudaMallocHost(&p, 4); } int* data() { return p; } int& operator[](int i) { return p[i]; } };
     void run(int* d, cudaStream_t s) { Pinned b;
       cudaMemcpyAsync(b.data(), d, 4, cudaMemcpyDeviceToHost, s); «|int early = b[0];» cudaStreamSynchronize(s); }`,
  ));

it("ends on accessors whose overloads call one another", () => {
  const overloads = (n) =>
    ["int", "long", "char", "short"].map(
      (type) => `__device__ int& at${n}(${type} i) { return i ? self().at${n + 1}(i) : self().self().at${n + 1}(i); }`,
    );
  const levels = [0, 1, 2, 3, 4, 5].flatMap(overloads).join(" ");
  return tellsApart(
    "unordered-streams",
    `${KERNELS} struct Grid { int* p; ${["int = 0", "long = 0", "char = 0"].map((param) => `__device__ Grid& self(${param}) { return *this; }`).join(" ")} ${levels} };
     __global__ void use(Grid g, int* d) { g.at0(0) = *d; }
     void run(Grid g, int* d) { ${STREAMS} put<<<1, 1, 0, s>>>(d); use<<<1, 1, 0, «s|t»>>>(g, d); }`,
  );
});

it("tells two parts of a symbol apart", () =>
  tellsApart(
    "copy-then-launch",
    `__constant__ int table[2]; __global__ void pick(int* o, int i) { *o = table[i]; }
     int main() { ${STREAMS} int h[2], *o; cudaMalloc(&o, 8);
       cudaMemcpyToSymbolAsync(table, h, 4, 0, cudaMemcpyHostToDevice, s); pick<<<1, 1, 0, s>>>(o, 0);
       cudaMemcpyToSymbolAsync(table, h + 1, 4, «4|0», cudaMemcpyHostToDevice, t); pick<<<1, 1, 0, t>>>(o + 1, «1|0»); }`,
  ));

it("takes a buffer that leaves its pool for the call's own", () =>
  tellsApart(
    "shared-scratch",
    `${KERNELS} static std::mutex m; static std::vector<int*> spare;
     int* take() { std::lock_guard<std::mutex> l(m); if (spare.empty()) { int* p; cudaMalloc(&p, 4); spare.push_back(p); }
       int* p = spare.back(); «spare.pop_back();|» return p; }
     void run(const int* in, int* o, cudaStream_t s) { int* t = take(); get<<<1, 1, 0, s>>>(in, t); get<<<1, 1, 0, s>>>(t, o); }`,
  ));

it("takes a project's shorter overload of a library call for the project's", () =>
  tellsApart(
    "unordered-streams",
    `${KERNELS} void cublasLtMatmul(int* d, int* o, cudaStream_t x) { get<<<1, 1, 0, x>>>(d, o); }
     void run(int* d, int* o) { ${STREAMS} put<<<1, 1, 0, s>>>(d); cublasLtMatmul(d, o, «s|t»); }`,
  ));
