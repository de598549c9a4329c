import { describe, expect, it, vi } from "vitest";
import { checkerWith, flagged } from "../../test/support/cases";
import { Flows } from "../flow/flows";
import { nodesOf } from "../flow/graph";
import { describe as nameOf } from "../flow/values";
import { skeletonOf } from "./skeleton";

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index));
const PADDING = `int k = 0; ${times(400, (n) => `k += ${n};`).join(" ")}`;
const COPY = "int* h; cudaMallocHost(&h, 4); cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s);";

/** The flow of `run`, and every function that was lowered for it or for a summary. */
async function lower(files) {
  const texts = typeof files === "string" ? { "a.cu": files } : files;
  const { program } = await checkerWith(texts);
  const run = program.sources.outline("a.cu").functions.find(({ name }) => name === "run");
  const spy = vi.spyOn(Flows.prototype, "lower");
  const flow = program.shared(Flows).of(run);
  const lowered = spy.mock.calls.map(([{ name }]) => name).slice(1);
  spy.mockRestore();
  return { flow, lowered, followed: flow.frames.flatMap(({ fn }) => (fn === run ? [] : fn.name)) };
}

describe("a chain of 300 calls", () => {
  const link = (body) => (n) => `int f${n + 1}(int* h) { ${body.replace("CALL", `f${n}(h)`)} }`;
  const run = (after) => `void run(int* d, cudaStream_t s) { ${COPY} f300(h); ${after} }`;

  it.each(["return CALL;", "if (h) { do { int r = CALL; if (r != 0) return r; } while (0); } return 0;"])(
    "keeps the write at its end: %s",
    async (body) => {
      const text = ["int f0(int* h) { h[0] = 1; return 0; }", ...times(300, link(body)), run("")].join("\n");
      const checker = await checkerWith({ "a.cu": text });
      expect(flagged(checker)).toEqual(["inflight-host-buffer a.cu:302"]);
      expect(checker.check().skipped).toEqual([]);
    },
  );

  it("keeps the wait at its end, through a file for each call", async () => {
    const links = times(300, (n) => [`f${n + 1}.cu`, `int f${n}(int*);\n${link("return CALL;")(n)}`]);
    const { flow } = await lower({
      "f0.cu": "int f0(int* h) { return cudaDeviceSynchronize(); }",
      ...Object.fromEntries(links),
      "a.cu": `int f300(int*);\n${run("h[0] = 1;")}`,
    });
    expect(nodesOf(flow, "wait").map(({ frame }) => frame.depth)).toEqual([301]);
    expect(nodesOf(flow, "call").filter(({ effect }) => effect.cut)).toEqual([]);
    expect(flow.nodes.every(({ id }, position) => id === position)).toBe(true);
  });
});

describe("a helper of any length", () => {
  it.each([
    ["selects a device", `void help(int n) { ${PADDING} cudaSetDevice(n); }`, "help(n);"],
    ["finds a stream", `cudaStream_t all[2]; cudaStream_t help(int n) { ${PADDING} return all[n]; }`, "help(n);"],
    ["finds an object", `struct C { int x; }; C all[2]; C* help(int n) { ${PADDING} return &all[n]; }`, "help(n);"],
    [
      "hands a stream out",
      `cudaStream_t g; void help(cudaStream_t* s) { ${PADDING} *s = g; }`,
      "cudaStream_t s; help(&s);",
    ],
    ["keeps a lock", `std::mutex m; void help() { ${PADDING} m.lock(); }`, "help();"],
    ["keeps a pointer", `struct help { int* p; help(int* q) : p(q) { ${PADDING} } };`, "help h(d);"],
    ["raises a flag", `bool due; void help() { ${PADDING} due = true; }`, "due = false; help();"],
    ["joins a thread", `std::thread t; void help() { ${PADDING} t.join(); }`, "t = std::thread([] {}); help();"],
  ])("is followed if it %s", async (_, start, body) => {
    expect((await lower(`${start} void run(int n, int* d) { ${body} }`)).followed).toEqual(["help"]);
  });
});

describe("a helper that does nothing that matters", () => {
  const calls = (call) => `void run(int n) { ${times(50, () => call).join(" ")} }`;

  it("is not even read if its words show that", async () => {
    expect((await lower(`int twice(int n) { return 2 * n; } ${calls("twice(n);")}`)).lowered).toEqual([]);
  });

  it("is read once if it releases the locks that it takes", async () => {
    const logger =
      "std::mutex m; void take() { m.lock(); } void give() { m.unlock(); } void note() { take(); give(); }";
    const { followed, lowered } = await lower(`${logger} ${calls("note();")}`);
    expect(followed).toEqual([]);
    expect(lowered.filter((name) => name === "note")).toHaveLength(1);
  });

  it("is told from a method of the same name that waits", async () => {
    const classes = `struct Gpu { void flush() { cudaDeviceSynchronize(); } }; struct Log { int n; void flush() { n = 0; } };
      void note(Log& log) { log.flush(); }`;
    const { followed, lowered } = await lower(`${classes} Log out; ${calls("note(out);")}`);
    expect(followed).toEqual([]);
    expect(lowered).toEqual(["note"]);
  });

  it("has one summary for each constant that decides what it does", async () => {
    const hook = "void stop() { cudaDeviceSynchronize(); } void hook(bool wait, int line) { if (wait) stop(); }";
    const { followed, lowered } = await lower(`${hook} void run() { hook(false, 1); hook(false, 2); hook(true, 3); }`);
    expect(followed).toEqual(["hook", "stop"]);
    expect(lowered).toEqual(["hook", "hook", "hook"]);
  });
});

it("lowers no flow again after an edit that changes nothing in it", async () => {
  const user = (n) => `void report(); void run${n}(int* d, cudaStream_t s) { ${COPY} report(); h[0] = 1; }`;
  const checker = await checkerWith({
    "report.cpp": "void note(int n); void report() { note(1); }",
    "note.cpp": "void note(int n) { putchar(n); }",
    ...Object.fromEntries(times(5, (n) => [`u${n}.cu`, user(n)])),
  });
  expect(flagged(checker)).toHaveLength(5);
  const spy = vi.spyOn(Flows.prototype, "lower");
  const afterEdit = (body) => {
    spy.mockClear();
    checker.setFile("note.cpp", `void note(int n) { ${body} }`);
    return [flagged(checker).length, spy.mock.calls.some(([{ name }]) => name.startsWith("run"))];
  };
  expect(afterEdit("putchar(n + 1);")).toEqual([5, false]);
  expect(afterEdit("cudaDeviceSynchronize();")).toEqual([0, true]);
  spy.mockRestore();
});

it("marks a recursive call that may wait as cut short", async () => {
  const { flow } = await lower("void run(int n) { if (n) run(n - 1); else cudaDeviceSynchronize(); }");
  expect(nodesOf(flow, "call").map(({ effect }) => effect.cut)).toEqual([true]);
});

it.each([
  ["a global", "constexpr unsigned A = 2 / 2; constexpr auto FLAGS = A | cudaStreamDefault;", "FLAGS"],
  [
    "a static member",
    "struct S { static constexpr int A = 4; static constexpr int FLAGS = A > 2 ? 1 : 0; };",
    "S::FLAGS",
  ],
  ["a default argument", "constexpr int FLAGS = cudaStreamNonBlocking;", "flags"],
])("folds the constant in %s", async (_, start, flags) => {
  const { flow } = await lower(`${start} void make(cudaStream_t* s, int flags = FLAGS);
    void make(cudaStream_t* s, int flags) { cudaStreamCreateWithFlags(s, ${flags}); } void run() { cudaStream_t s; make(&s); }`);
  expect(nodesOf(flow, "create").map(({ effect }) => effect.nonBlocking)).toEqual([true]);
  expect(flow.frames[1].defaults.map(({ param }) => param.name)).toEqual(["flags"]);
});

it.each([
  "float* make() { float* p; cudaMalloc(&p, 4); cudaDeviceSynchronize(); return p; } float* get() { static float* p = make(); return p; }",
  "struct S { float* p; S() { cudaMalloc(&p, 4); cudaDeviceSynchronize(); } }; float* get() { static S only; return only.p; }",
])("shows once where a static was allocated, and none of its waits: %s", async (start) => {
  const { flow } = await lower(`${start} void run() { cudaMemsetAsync(get(), 0, 4); cudaMemsetAsync(get(), 0, 4); }`);
  expect(nodesOf(flow, "allocate").map(({ inside }) => inside.once)).toEqual([true]);
  expect(nodesOf(flow, "wait")).toEqual([]);
});

it("keeps in a skeleton only the effects and what controls them", async () => {
  const idle = times(100, (n) => `if (f[${n}]) k += ${n}; else for (int i = 0; i < n; i++) f[i] = k;`).join(" ");
  const { flow } = await lower(`void run(int* f, int n, bool late) { int k = 0; bool due = false; ${idle}
    if (late) due = true; if (due) cudaDeviceSynchronize(); }`);
  const lines = skeletonOf(flow).nodes.map(({ effect }) =>
    [effect.kind, ...[effect.subject ?? effect.target ?? []].flat().map(nameOf)].join(" "),
  );
  expect(lines.join()).toBe("pass,assign due,assume late,assume late,assign due,assume due,assume due,wait,pass");
});
