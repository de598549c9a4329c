import { describe, expect, it } from "vitest";
import { fixed } from "../../test/support/fixed";

const fix = (text, name = "a.cu", others = {}) => fixed("inflight-host-buffer", { [name]: text, ...others });
const cuda = (body, top = "") =>
  fix(`${top}
void run(int* d, int n, cudaStream_t s, cudaStream_t* all, cudaEvent_t sent) {
  int* h;
  cudaMallocHost(&h, 64);
${body}
}
`);
const sycl = (body) =>
  fix(`#include <sycl/sycl.hpp>\nvoid run(sycl::queue* q, int* d, int n) {\n${body}\n}\n`, "a.cpp");
const UP = "cudaMemcpyAsync(d, h, 64, cudaMemcpyHostToDevice, s)";
const DOWN = "cudaMemcpyAsync(h, d, 64, cudaMemcpyDeviceToHost, s)";

describe("where the wait goes", () => {
  it("stands after other work, before a whole loop and above its comment and pragma", async () => {
    const body = `  ${DOWN};\n  other();\n  // Sum.\n#pragma unroll\n  for (int i = 0; i < 9; ++i)\n    n += h[i];`;
    expect(await cuda(body)).toMatchInlineSnapshot(`
      "wait
         other();
      +  cudaStreamSynchronize(s);"
    `);
  });

  it("gives a braceless body braces", async () => {
    expect(await cuda(`  ${UP};\n  if (n)\n    h[0] = 1;\n  else\n    other();`)).toMatchInlineSnapshot(`
      "wait
         cudaMemcpyAsync(d, h, 64, cudaMemcpyHostToDevice, s);
      -  if (n)
      +  if (n) {
      +    cudaStreamSynchronize(s);
           h[0] = 1;
      +  }"
    `);
  });

  it("ends the body of a loop whose condition touches the buffer", async () => {
    expect(await cuda(`  do {\n    ${DOWN};\n    other();\n  } while (h[0]);`)).toMatchInlineSnapshot(`
      "wait
           other();
      +    cudaStreamSynchronize(s);"
    `);
  });

  it("follows the copy where a `continue` would skip the end of the body", async () => {
    const body = `  do {\n    ${DOWN};\n    if (n) continue;\n    other();\n  } while (h[0]);`;
    expect(await cuda(body)).toMatchInlineSnapshot(`
      "wait
           cudaMemcpyAsync(h, d, 64, cudaMemcpyDeviceToHost, s);
      +    cudaStreamSynchronize(s);"
    `);
  });

  it("follows the copy where the stream has no name at the touch", async () => {
    const body = `  for (int i = 0; i < n; ++i) {\n    ${DOWN.replace("s)", "all[i])")};\n  }\n  n = h[0];`;
    expect(await cuda(body)).toMatchInlineSnapshot(`
      "wait
           cudaMemcpyAsync(h, d, 64, cudaMemcpyDeviceToHost, all[i]);
      +    cudaStreamSynchronize(all[i]);"
    `);
  });

  it("comes before a closing brace and before an early return", async () => {
    const copy = "  std::vector<int> v(n);\n  q->memcpy(d, v.data(), 4);\n";
    expect(await sycl(`${copy}  other();`)).toMatchInlineSnapshot(`
      "wait
         other();
      +  q->wait();"
    `);
    expect(await sycl(`${copy}  if (n) return;\n  q->wait();`)).toMatchInlineSnapshot(`
      "wait
         q->memcpy(d, v.data(), 4);
      -  if (n) return;
      +  if (n) { q->wait(); return; }"
    `);
  });

  it("stays out of the builds that have no copy", async () => {
    const body = `#ifdef GPU\n  ${UP};\n#endif\n  other();\n  h[0] = 1;`;
    expect(await cuda(body)).toBe("wait\n   other();\n+#ifdef GPU\n+  cudaStreamSynchronize(s);\n+#endif");
  });

  it("keeps tabs and CRLF", async () => {
    const text = `void run(int* d, cudaStream_t s) {\r\n\tint* h;\r\n\tcudaMallocHost(&h, 64);\r\n\t${UP};\r\n\th[0] = 1;\r\n}\r\n`;
    expect(await fix(text)).toBe(`wait\n \t${UP};\r\n+\tcudaStreamSynchronize(s);\r`);
  });
});

describe("what is waited for", () => {
  it("prefers an event that covers the copy", async () => {
    expect(await cuda(`  ${UP};\n  cudaEventRecord(sent, s);\n  h[0] = 1;`)).toMatchInlineSnapshot(`
      "wait
         cudaEventRecord(sent, s);
      +  cudaEventSynchronize(sent);"
    `);
  });

  it("takes the stream when the event is recorded on some paths only", async () => {
    expect(await cuda(`  ${UP};\n  if (n) cudaEventRecord(sent, s);\n  h[0] = 1;`)).toMatchInlineSnapshot(`
      "wait
         if (n) cudaEventRecord(sent, s);
      +  cudaStreamSynchronize(s);"
    `);
  });

  it("uses a SYCL event from a command group", async () => {
    const submit = "  auto done = q->submit([&](sycl::handler& cgh) { cgh.memcpy(d, v.data(), 4); });";
    expect(await sycl(`  std::vector<int> v(n);\n${submit}\n  v[0] = 1;\n  q->wait();`)).toMatchInlineSnapshot(`
      "wait
         auto done = q->submit([&](sycl::handler& cgh) { cgh.memcpy(d, v.data(), 4); });
      +  done.wait();"
    `);
  });

  it("names a callee's stream by the caller's argument", async () => {
    const top = `struct Lane { cudaStream_t s; };\nstatic void send(Lane* lane, int* d, int* h) { ${UP.replace("s)", "lane->s)")}; }`;
    expect(await cuda("  Lane fast;\n  send(&fast, d, h);\n  h[0] = 1;", top)).toMatchInlineSnapshot(`
      "wait
         send(&fast, d, h);
      +  cudaStreamSynchronize(fast.s);"
    `);
  });

  it("calls a waiting method where the stream is private, and has no fix without one", async () => {
    const lane = (more) =>
      `class Lane {\n  cudaStream_t s;\npublic:\n  void send(int* d, int* h) { ${UP}; }\n${more}};`;
    const body = "  Lane fast;\n  fast.send(d, h);\n  h[0] = 1;";
    expect(await cuda(body, lane("  void drain() { cudaStreamSynchronize(s); }\n"))).toMatchInlineSnapshot(`
      "wait
         fast.send(d, h);
      +  fast.drain();"
    `);
    expect(await cuda(body, lane(""))).toBeUndefined();
  });

  it("calls a waiting function from C when the queue is hidden in C++", async () => {
    const header = "typedef struct Gpu Gpu;\nvoid gpu_send(Gpu* gpu, const int* h);\nvoid gpu_drain(Gpu* gpu);\n";
    const library = `#include <sycl/sycl.hpp>
#include "gpu.h"
struct Gpu { sycl::queue queue; int* d; };
void gpu_send(Gpu* gpu, const int* h) { gpu->queue.memcpy(gpu->d, h, 4); }
void gpu_drain(Gpu* gpu) { gpu->queue.wait(); }
`;
    const text = `#include "gpu.h"
struct App { struct { Gpu* gpu; } parts; };
static void prepare(struct App* app, int* h) { gpu_send(app->parts.gpu, h); }
void run(struct App* own, int* h) {
  prepare(own, h);
  free(h);
}
`;
    expect(await fix(text, "a.c", { "gpu.h": header, "gpu.cpp": library })).toBe(
      "wait\n   prepare(own, h);\n+  gpu_drain(own->parts.gpu);",
    );
  });

  it("does not use a name that something else has taken", async () => {
    expect(await cuda(`  ${UP};\n  {\n    int s = 1;\n    h[0] = s;\n  }`)).toMatchInlineSnapshot(`
      "wait
         {
      +    cudaStreamSynchronize(s);"
    `);
  });
});

describe("how the call is written", () => {
  it("uses HIP's names and the neighbours' check", async () => {
    const text = `void run(int* d, hipStream_t s) {\n  int* h;\n  hipHostMalloc(&h, 64);\n  OK(${UP.replaceAll("cuda", "hip")});\n  h[0] = 1;\n}\n`;
    expect(await fix(text, "a.hip")).toMatchInlineSnapshot(`
      "wait
         OK(hipMemcpyAsync(d, h, 64, hipMemcpyHostToDevice, s));
      +  OK(hipStreamSynchronize(s));"
    `);
  });

  it("passes a check's other arguments on", async () => {
    const text = `#define CALL(api, call) check((api)->call)
void run(Api* api, CUdeviceptr d, CUstream s) {
  int* h;
  CALL(api, cuMemAllocHost(&h, 64));
  CALL(api, cuMemcpyHtoDAsync(d, h, 64, s));
  h[0] = 1;
}
`;
    expect(await fix(text, "a.c")).toMatchInlineSnapshot(`
      "wait
         CALL(api, cuMemcpyHtoDAsync(d, h, 64, s));
      +  CALL(api, cuStreamSynchronize(s));"
    `);
  });

  it("borrows a check from another function unless it returns a value", async () => {
    const program = (failure) => `#define TRY(call) do { if (call) ${failure}; } while (0)
static int make(int** h) { TRY(cudaMallocHost(h, 64)); return 0; }
static int send(int* d, int* h, cudaStream_t s) { TRY(${UP}); return 0; }
void run(int* d, cudaStream_t s) {
  int* h;
  make(&h);
  send(d, h, s);
  h[0] = 1;
}
`;
    expect(await fix(program("abort()"))).toMatchInlineSnapshot(`
      "wait
         send(d, h, s);
      +  TRY(cudaStreamSynchronize(s));"
    `);
    expect(await fix(program("return -1"))).toMatchInlineSnapshot(`
      "wait
         send(d, h, s);
      +  cudaStreamSynchronize(s);"
    `);
  });
});
