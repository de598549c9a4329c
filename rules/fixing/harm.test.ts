/** Inputs on which the obvious fix hangs, crashes or changes the result. */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { fixed } from "../../test/support/fixed";

const FOLDER = new URL("awkward/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");
const waitAfter = (line, wait) => `wait\n     ${line}\n+    ${wait}`;
const UP = "cudaMemcpyAsync(d, h, 4096, cudaMemcpyHostToDevice, s);";

describe("the awkward inputs", () => {
  const WAITS = {
    "capture-after-copy.cu": waitAfter(UP, "cudaStreamSynchronize(s);"),
    "wait-deadlocks-on-host-flag.cu": waitAfter(UP, "cudaStreamSynchronize(s);"),
    "cleanup-destroys-stream-first.cu": waitAfter(
      "CHECK(cudaMemcpyAsync(h, d, 4096, cudaMemcpyDeviceToHost, s));",
      "CHECK(cudaStreamSynchronize(s));",
    ),
    "default-stream-of-another-gpu.cu": waitAfter(
      "cudaMemcpyAsync(h, d0, 4096, cudaMemcpyDeviceToHost, 0);",
      "cudaStreamSynchronize(0);",
    ),
  };
  const ONLY_WAIT = "parameter-removes-the-only-wait.cu";

  it.each(Object.entries(WAITS))("%s gets its wait before the obstacle", async (name, diff) => {
    expect(await fixed("inflight-host-buffer", { [name]: read(name) })).toBe(diff);
  });

  it.each(readdirSync(FOLDER).filter((name) => !(name in WAITS) && name !== ONLY_WAIT))(
    "%s is left alone",
    async (name) => {
      expect(await fixed("copy-then-launch", { [name]: read(name) })).toBeUndefined();
    },
  );

  it("keeps the blocking copy that is another copy's only wait", async () => {
    expect(await fixed("copy-then-launch", { [ONLY_WAIT]: read(ONLY_WAIT) })).toMatch(/^lock\n(?![^]*^-)/m);
  });
});

const KERNELS = `__global__ void server(volatile int* go) { while (!*go) {} }
__global__ void produce(float* v) { *v = 1; }
__global__ void consume(const float* v, float* out) { *out = *v; }
`;
const body = (lines) => lines.map((line) => `  ${line}\n`).join("");

/** The line that each added line follows, and the added line. */
const added = (diff) =>
  diff
    ?.split("\n")
    .slice(1)
    .map((line) => line.replace(/^(\+?)\s*/, "$1"));

describe("a wait for a host buffer", () => {
  const fix = async (lines, top = "", bottom = "") => {
    const head =
      "void run(float* d, int n, volatile int* go, cudaStream_t s, cudaStream_t other, cudaEvent_t e, cudaGraph_t* g)";
    const text = `${KERNELS}${top}\n${head} {\n${body(["float* h;", "cudaMallocHost(&h, 4096);", ...lines])}}\n${bottom}`;
    return added(await fixed("inflight-host-buffer", { "a.cu": text }));
  };
  const [TOUCH, WAIT] = ["h[0] = 1;", "+cudaStreamSynchronize(s);"];
  const BEGIN = "cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);";
  const END = "cudaStreamEndCapture(s, g);";

  it.each([
    ["as late as the stream lives", [UP, "work();", "cudaStreamDestroy(s);", TOUCH], "work();"],
    [
      "before a helper destroys the stream",
      [UP, "work();", "close(s);", TOUCH],
      "work();",
      "static void close(cudaStream_t s) { cudaStreamDestroy(s); }",
    ],
    ["before a branch that may destroy it", [UP, "work();", "if (n) cudaStreamDestroy(s);", TOUCH], "work();"],
    [
      "after a branch that destroys it and returns",
      [UP, "if (n) { cudaStreamDestroy(s); return; }", "work();", TOUCH],
      "work();",
    ],
    [
      "on the stream once the event is gone",
      [UP, "cudaEventRecord(e, s);", "cudaEventDestroy(e);", TOUCH],
      "cudaEventDestroy(e);",
    ],
    ["after a capture that has ended", [UP, BEGIN, END, TOUCH], END],
    ["before a capture that only a failure ends", [UP, BEGIN, `if (n) { ${END} return; }`, TOUCH, END], UP],
    [
      "before a capture that a helper begins",
      [UP, "begin(s);", TOUCH, END],
      UP,
      `static void begin(cudaStream_t s) { ${BEGIN} }`,
    ],
    [
      "after another stream's polling kernel",
      [UP, "server<<<1, 1, 0, other>>>(go);", TOUCH, "*go = 1;"],
      "server<<<1, 1, 0, other>>>(go);",
    ],
    [
      "before a host function that waits for this thread",
      [UP, "cudaLaunchHostFunc(s, hold, 0);", TOUCH],
      UP,
      "extern volatile int open;\nstatic void hold(void*) { while (!open) {} }",
    ],
    ["on a named stream under another GPU", ["cudaSetDevice(0);", UP, "cudaSetDevice(1);", TOUCH], "cudaSetDevice(1);"],
    [
      "outside an algorithm's lambda",
      [UP, "work();", "std::for_each(d, d + n, [&](float x) {", "  h[0] = x;", "});"],
      "work();",
    ],
    [
      "for a kernel on managed memory",
      ["float* m;", "cudaMallocManaged(&m, 4);", "produce<<<1, 1, 0, s>>>(m);", "cudaStreamDestroy(s);", "n = m[0];"],
      "produce<<<1, 1, 0, s>>>(m);",
    ],
    [
      "for what MPI sends",
      ["produce<<<1, 1, 0, s>>>(d);", "cudaStreamDestroy(s);", "MPI_Send(d, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);"],
      "produce<<<1, 1, 0, s>>>(d);",
    ],
  ])("stands %s", async (_, lines, after, top) => {
    expect(await fix(lines, top)).toEqual([after, WAIT]);
  });

  it("is for an event that comes before the polling kernel", async () => {
    const lines = [UP, "cudaEventRecord(e, s);", "server<<<1, 1, 0, s>>>(go);", TOUCH, "*go = 1;"];
    expect(await fix(lines)).toEqual([lines[2], "+cudaEventSynchronize(e);"]);
  });

  it("is not offered behind a kernel that polls", async () => {
    expect(await fix(["server<<<1, 1, 0, s>>>(go);", UP, TOUCH, "*go = 1;"])).toBeUndefined();
  });

  it("is not offered behind a caller's kernel that polls", async () => {
    const caller =
      "void serve(float* d, volatile int* go, cudaStream_t s) { server<<<1, 1, 0, s>>>(go); run(d, 1, go, s, s, 0, 0); *go = 1; }";
    expect(await fix([UP, TOUCH], "", caller)).toBeUndefined();
  });

  it("is not offered where a caller captures", async () => {
    const caller = `void record(float* d, cudaStream_t s, cudaGraph_t* g) { ${BEGIN} run(d, 1, 0, s, s, 0, g); ${END} }`;
    expect(await fix([UP, TOUCH], "", caller)).toBeUndefined();
  });

  const CALL = UP.slice(0, -1);
  it.each([
    ["a test", [`if (${CALL} != cudaSuccess) return;`], "if (cudaStreamSynchronize(s) != cudaSuccess) return;"],
    [
      "a test that keeps the status",
      [`if ((n = ${CALL})) { exit(n); }`],
      "if ((n = cudaStreamSynchronize(s))) { exit(n); }",
    ],
    [
      "a status and its test",
      [`n = ${UP}`, "if (n != cudaSuccess) return;"],
      "n = cudaStreamSynchronize(s); if (n != cudaSuccess) return;",
    ],
    ["a status that gathers failures", [`n |= ${UP}`], "n |= cudaStreamSynchronize(s);"],
    ["no jump back to the label that it follows", [`if (${CALL}) goto out;`, "out:"], "cudaStreamSynchronize(s);"],
    ["no status that may hold a failure", [`if ((n = ${CALL})) return;`, "n = parse();"], "cudaStreamSynchronize(s);"],
    ["no status that nobody tests", [`n = ${UP}`], "cudaStreamSynchronize(s);"],
    ["no handler that cleans up", [`if (${CALL}) { cudaFree(d); return; }`], "cudaStreamSynchronize(s);"],
  ])("is checked with %s", async (_, lines, wait) => {
    expect((await fix([...lines, "work();", TOUCH])).at(-1).replace(/\s+/g, " ")).toBe(`+${wait}`);
  });

  it("takes the check of the function that makes the copy, from its header", async () => {
    const files = {
      "io.h":
        "#include <cuda_runtime.h>\n#define MUST(x) do { if ((x) != cudaSuccess) abort(); } while (0)\nfloat* pinned();\nvoid up(float* d, float* h, cudaStream_t s);\n",
      "io.cpp": `#include "io.h"\nfloat* pinned() { float* h; MUST(cudaMallocHost(&h, 4096)); return h; }\nvoid up(float* d, float* h, cudaStream_t s) { MUST(${CALL}); }\n`,
      "a.cpp": `#include "io.h"\nvoid run(float* d, cudaStream_t s) {\n${body(["float* h = pinned();", "up(d, h, s);", TOUCH])}}\n`,
    };
    expect(added(await fixed("inflight-host-buffer", files))).toEqual([
      "up(d, h, s);",
      "+MUST(cudaStreamSynchronize(s));",
    ]);
  });
});

describe("a record or a barrier", () => {
  const fix = async (lines, bottom = "") => {
    const head = "void run(float* v, float* out, cudaEvent_t given, cudaStream_t a, cudaStream_t b, cudaGraph_t* g)";
    const text = `${KERNELS}${head} {\n${body(["cudaEvent_t e;", "cudaEventCreate(&e);", ...lines])}}\n${bottom}`;
    return added(await fixed("unrecorded-event", { "a.cu": text }));
  };
  const [PRODUCE, WAIT, CONSUME] = [
    "produce<<<1, 1, 0, a>>>(v);",
    "cudaStreamWaitEvent(b, e, 0);",
    "consume<<<1, 1, 0, b>>>(v, out);",
  ];

  it("is recorded before the stream is destroyed", async () => {
    expect(await fix([PRODUCE, "cudaStreamDestroy(a);", WAIT, CONSUME])).toEqual([PRODUCE, "+cudaEventRecord(e, a);"]);
  });

  it("is not recorded where a caller captures", async () => {
    const caller = `void record(float* v, cudaStream_t a, cudaStream_t b, cudaGraph_t* g) {
  cudaStreamBeginCapture(b, cudaStreamCaptureModeGlobal); run(v, v + 1, 0, a, b, g); cudaStreamEndCapture(b, g);
}`;
    expect(await fix([PRODUCE, WAIT, CONSUME], caller)).toBeUndefined();
  });

  it("keeps a wait that may be for the caller's record", async () => {
    const lines = ["cudaStreamWaitEvent(b, given, 0);", PRODUCE, "cudaEventRecord(given, a);", CONSUME];
    expect(await fix(lines)).toEqual([lines[2], `+${lines[0]}`]);
  });

  const library = (submit) => `${KERNELS}struct Frame { float* v; cudaStream_t io; cudaEvent_t filled; };
void create(Frame* f) { cudaEventCreate(&f->filled); }
static void upload(Frame* f) { produce<<<1, 1, 0, f->io>>>(f->v); cudaEventRecord(f->filled, f->io); }
static void careless(Frame* f, float* out, cudaStream_t s) { consume<<<1, 1, 0, s>>>(f->v, out); }
static void careful(Frame* f, float* out, cudaStream_t s) {
  cudaStreamWaitEvent(s, f->filled, 0);
  consume<<<1, 1, 0, s>>>(f->v, out + 1);
}
${submit}`;
  const dispatch = (name, lines) =>
    `void ${name}(Frame* f, bool fill, float* out, volatile int* go, cudaStream_t s) {\n${body(["if (fill) upload(f);", ...lines])}}\n`;
  const barriers = async (submit) => added(await fixed("unrecorded-event", { "a.cu": library(submit) }));
  const BARRIER = ["if (fill) upload(f);", "+cudaDeviceSynchronize();"];

  it("stands once at the dispatch, before a user that never waits", async () => {
    const lines = ["careless(f, out, s);", "for (int i = 0; i < 3; ++i) careful(f, out, s);"];
    expect(await barriers(dispatch("submit", lines))).toEqual(BARRIER);
  });

  it("stands at each dispatch", async () => {
    const both = ["submit", "preview"].map((name) => dispatch(name, ["careful(f, out, s);"]));
    expect(await barriers(both.join(""))).toEqual([...BARRIER, ...BARRIER]);
  });

  it("does not stand behind a kernel that polls", async () => {
    const lines = ["server<<<1, 1, 0, s>>>(go);", "careful(f, out, s);", "*go = 1;"];
    expect(await barriers(dispatch("submit", lines))).toBeUndefined();
  });

  it("reaches the API through the dispatch's table, in its context, and only in builds with a GPU", async () => {
    const text = `typedef struct { CUdeviceptr v; CUstream io; CUevent filled; } Frame;
typedef struct { Api* api; CUcontext context; CUstream s; } Engine;
#define CALL(api, call) do { if (api->call) abort(); } while (0)
void create(Engine* e, Frame* f) { CALL(e->api, cuEventCreate(&f->filled, 0)); }
void flush(Engine* e) { if (e->context) CALL(e->api, cuCtxPushCurrent(e->context)); }
static void upload(Api* api, Frame* f, void* host) {
  CALL(api, cuMemcpyHtoDAsync(f->v, host, 4, f->io));
  CALL(api, cuEventRecord(f->filled, f->io));
}
static void use(Engine* e, Frame* f) { CALL(e->api, cuStreamWaitEvent(e->s, f->filled, 0)); }
void submit(Engine* e, Frame* f, void* host, void* copy) {
#ifdef GPU
  if (host) upload(e->api, f, host);
  CALL(e->api, cuMemcpyDtoHAsync(copy, f->v, 4, e->s));
#endif
  use(e, f);
}
`;
    const calls = ["cuCtxPushCurrent(e->context)", "cuCtxSynchronize()", "cuCtxPopCurrent(NULL)"];
    expect(added(await fixed("unrecorded-event", { "a.c": text }))).toEqual([
      "if (host) upload(e->api, f, host);",
      "+if (e->context) {",
      ...calls.map((call) => `+CALL(e->api, ${call});`),
      "+}",
    ]);
  });
});
