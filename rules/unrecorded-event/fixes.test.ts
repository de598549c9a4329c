import { describe, expect, it } from "vitest";
import { fixed } from "../../test/support/fixed";

const KERNELS =
  "__global__ void produce(int* v) { *v = 1; }\n__global__ void consume(const int* v, int* out) { *out = *v; }\n";
const fix = (text) => fixed("unrecorded-event", { "a.cu": KERNELS + text });
const run = (lines, top = "") =>
  fix(`${top}
void run(int* v, int* w, int* out, int n, cudaStream_t a, cudaStream_t b, cudaStream_t reader, cudaStream_t* all) {
  cudaEvent_t ready;
  cudaEventCreate(&ready);
${lines.map((line) => (line.startsWith("#") ? line : `  ${line}`)).join("\n")}
}
`);
const PRODUCE = "produce<<<1, 1, 0, a>>>(v);";
const RECORD = "cudaEventRecord(ready, a);";
const WAIT = "cudaStreamWaitEvent(reader, ready, 0);";
const CONSUME = "consume<<<1, 1, 0, reader>>>(v, out);";

describe("adding a record", () => {
  it("follows the last work on the stream, outside its loop, in the neighbours' check", async () => {
    const lines = ["for (int i = 0; i < n; ++i)", `  ${PRODUCE}`, "other();", `OK(${WAIT.slice(0, -1)});`, CONSUME];
    expect(await run(lines)).toMatchInlineSnapshot(`
      "add-record
           produce<<<1, 1, 0, a>>>(v);
      +  OK(cudaEventRecord(ready, a));"
    `);
  });

  it("names a helper's stream as the caller does", async () => {
    const top = "static void start(int* v, cudaStream_t on) { produce<<<1, 1, 0, on>>>(v); }";
    expect(await run(["start(v, b);", WAIT, CONSUME], top)).toMatchInlineSnapshot(`
      "add-record
         start(v, b);
      +  cudaEventRecord(ready, b);"
    `);
  });

  it("records on a branch that works on another stream", async () => {
    const lines = ["if (n) {", `  ${PRODUCE}`, `  ${RECORD}`, "} else", "  produce<<<1, 1, 0, b>>>(v);", WAIT, CONSUME];
    expect(await run(lines)).toMatchInlineSnapshot(`
      "add-record
           cudaEventRecord(ready, a);
      -  } else
      +  } else {
           produce<<<1, 1, 0, b>>>(v);
      +    cudaEventRecord(ready, b);
      +  }"
    `);
  });

  it("keeps a record that is the whole body of an `if`", async () => {
    const lines = [PRODUCE, "produce<<<1, 1, 0, b>>>(w);", "if (n) cudaEventRecord(ready, a);", WAIT, CONSUME];
    expect(await run(lines)).toMatchInlineSnapshot(`
      "add-record
         if (n) cudaEventRecord(ready, a);
      +  cudaEventRecord(ready, a);"
    `);
  });

  it("goes into every method that enqueues work for a member", async () => {
    const text = `class Job {
public:
  Job() { cudaEventCreate(&done_); }
  void start() {
    produce<<<1, 1, 0, stream_>>>(v_);
  }
  void clear() {
    cudaMemsetAsync(v_, 0, 4, stream_);
  }
  void finish() { cudaEventSynchronize(done_); }
private:
  cudaStream_t stream_;
  cudaEvent_t done_;
  int* v_;
};
`;
    expect(await fix(text)).toMatchInlineSnapshot(`
      "add-record
           produce<<<1, 1, 0, stream_>>>(v_);
      +    cudaEventRecord(done_, stream_);
           cudaMemsetAsync(v_, 0, 4, stream_);
      +    cudaEventRecord(done_, stream_);"
    `);
  });

  it("takes a record out of its #ifdef", async () => {
    expect(await run([PRODUCE, "#ifdef TIMING", "note();", RECORD, "#endif", WAIT])).toMatchInlineSnapshot(`
      "add-record
         note();
      -  cudaEventRecord(ready, a);
       #endif
      +  cudaEventRecord(ready, a);"
    `);
  });

  it("replaces a macro that may be empty", async () => {
    const top = "#ifdef TIMING\n#define MARK(e) cudaEventRecord(e, a)\n#else\n#define MARK(e)\n#endif";
    expect(await run([PRODUCE, "MARK(ready);", WAIT], top)).toMatchInlineSnapshot(`
      "add-record
         produce<<<1, 1, 0, a>>>(v);
      -  MARK(ready);
      +  cudaEventRecord(ready, a);"
    `);
  });

  it("has no fix when nothing shows which work is meant", async () => {
    expect(await run([PRODUCE, "produce<<<1, 1, 0, b>>>(w);", WAIT])).toBeUndefined();
  });
});

describe("moving a record", () => {
  it("takes it from after the wait, from before the work and from the wrong stream", async () => {
    expect(await run([PRODUCE, WAIT, CONSUME, RECORD])).toMatchInlineSnapshot(`
      "move-record
         produce<<<1, 1, 0, a>>>(v);
      +  cudaEventRecord(ready, a);
         consume<<<1, 1, 0, reader>>>(v, out);
      -  cudaEventRecord(ready, a);"
    `);
    expect(await run([RECORD, "other();", PRODUCE, WAIT, CONSUME])).toMatchInlineSnapshot(`
      "move-record
         cudaEventCreate(&ready);
      -  cudaEventRecord(ready, a);
         produce<<<1, 1, 0, a>>>(v);
      +  cudaEventRecord(ready, a);"
    `);
    expect(await run([PRODUCE, "cudaEventRecord(ready, b);", WAIT, CONSUME])).toMatchInlineSnapshot(`
      "move-record
         produce<<<1, 1, 0, a>>>(v);
      -  cudaEventRecord(ready, b);
      +  cudaEventRecord(ready, a);"
    `);
  });

  it("moves the wait when that stands before the work", async () => {
    expect(await run([WAIT, "other();", PRODUCE, RECORD, CONSUME])).toMatchInlineSnapshot(`
      "move-record
         cudaEventCreate(&ready);
      -  cudaStreamWaitEvent(reader, ready, 0);
         cudaEventRecord(ready, a);
      +  cudaStreamWaitEvent(reader, ready, 0);"
    `);
  });

  it("waits after each record of one event", async () => {
    expect(await run([RECORD, "cudaEventRecord(ready, b);", WAIT])).toMatchInlineSnapshot(`
      "move-record
         cudaEventRecord(ready, a);
      +  cudaStreamWaitEvent(reader, ready, 0);"
    `);
    expect(await run(["for (int i = 0; i < n; ++i)", "  cudaEventRecord(ready, all[i]);", WAIT]))
      .toMatchInlineSnapshot(`
      "move-record
         cudaEventCreate(&ready);
      -  for (int i = 0; i < n; ++i)
      +  for (int i = 0; i < n; ++i) {
           cudaEventRecord(ready, all[i]);
      -  cudaStreamWaitEvent(reader, ready, 0);
      +    cudaStreamWaitEvent(reader, ready, 0);
      +  }"
    `);
  });

  it("chains the streams where the records cannot name the one that waits", async () => {
    const top = `static void mark(cudaEvent_t* e, cudaStream_t* all, int n) {
  for (int i = 0; i < n; ++i) {
    cudaEventRecord(*e, all[i]);
  }
}`;
    expect(await run(["mark(&ready, all, n);", WAIT], top)).toMatchInlineSnapshot(`
      "move-record
         for (int i = 0; i < n; ++i) {
      +    cudaStreamWaitEvent(all[i], *e, 0);"
    `);
  });
});

it("puts one barrier before the waits on a buffer that the caller may fill", async () => {
  const text = `struct Frame { int* v; cudaStream_t stream; cudaEvent_t filled; };
void create(Frame* f) { cudaEventCreate(&f->filled); }
static void upload(Frame* f) {
  produce<<<1, 1, 0, f->stream>>>(f->v);
  cudaEventRecord(f->filled, f->stream);
}
void compare(Frame* a, Frame* b, bool fill, int* out, cudaStream_t reader) {
  if (fill) upload(a);
  cudaStreamWaitEvent(reader, a->filled, 0);
  cudaStreamWaitEvent(reader, b->filled, 0);
  consume<<<1, 1, 0, reader>>>(a->v, out);
}
`;
  expect(await fix(text)).toMatchInlineSnapshot(`
    "barrier
       if (fill) upload(a);
    +  cudaDeviceSynchronize();"
  `);
});

it("makes the function's context current for a driver barrier", async () => {
  const text = `struct Frame { CUdeviceptr v; CUstream stream; CUevent filled; };
void create(Frame* f) { cuEventCreate(&f->filled, 0); }
static void upload(Frame* f, const void* host) {
  cuMemcpyHtoDAsync(f->v, host, 4, f->stream);
  cuEventRecord(f->filled, f->stream);
}
void use(Frame* f, const void* host, CUcontext context, CUstream reader) {
  OK(cuCtxPushCurrent(context));
  if (host) upload(f, host);
  OK(cuCtxPopCurrent(NULL));
  other();
  OK(cuStreamWaitEvent(reader, f->filled, 0));
}
`;
  const added = ["cuCtxPushCurrent(context)", "cuCtxSynchronize()", "cuCtxPopCurrent(NULL)"];
  expect(await fix(text)).toBe(["barrier", "   other();", ...added.map((call) => `+  OK(${call});`)].join("\n"));
});
