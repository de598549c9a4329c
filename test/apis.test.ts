/** What the vendors' references say that a call does, held against what the rules make of it. */
import { describe, expect, it } from "vitest";
import { checkerWith, flagged } from "./support/cases";

async function isFlagged(path, text) {
  const checker = await checkerWith({ [path]: text });
  expect(checker.check().skipped).toEqual([]);
  return flagged(checker).length > 0;
}

describe("CUDA and HIP", () => {
  /** Whether writing to the pinned buffer `h` after these calls is flagged. `s` is a blocking stream. */
  const leavesInFlight = (calls, pin = "cudaMallocHost(&h, 4)") =>
    isFlagged(
      "a.cu",
      `void done(cudaStream_t, cudaError_t, void* data) { *(int*)data = 0; }
      void run(int* d, int* other, cudaArray_t a, cudaGraph_t g, cudaEvent_t e) {
        cudaStream_t s; cudaStreamCreate(&s);
        int* h; ${pin};
        ${calls};
        h[0] = 1;
      }`,
    );
  const UPLOAD = "cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s)";

  it.each([
    ["cudaMemcpyToArrayAsync(a, 0, 0, h, 4, cudaMemcpyHostToDevice, s)"],
    ["cudaMemcpyFromArrayAsync(h, a, 0, 0, 4, cudaMemcpyDeviceToHost, s)"],
    ["cuMemcpyHtoAAsync(a, 0, h, 4, s)"],
    ["cuMemcpyAtoHAsync(h, a, 0, 4, s)"],
    ["hipMemcpyHtoAAsync(a, 0, h, 4, s)"],
    ["hip_Memcpy2D p = {}; p.srcHost = h; p.dstDevice = d; hipMemcpyParam2DAsync(&p, s)"],
    ["HIP_MEMCPY3D p = {}; p.srcHost = h; p.dstDevice = d; hipDrvMemcpy3DAsync(&p, s)"],
  ])("%s uses the buffer until its stream is waited for", async (copy) => {
    expect(await leavesInFlight(copy)).toBe(true);
    expect(await leavesInFlight(`${copy}; cudaStreamSynchronize(s)`)).toBe(false);
  });

  it.each([
    "cudaMemcpy(other, d, 4, cudaMemcpyDeviceToHost)",
    "cudaMemcpyFromArray(other, a, 0, 0, 4, cudaMemcpyDeviceToHost)",
    "cuMemcpyAtoH(other, a, 0, 4)",
    "hipMemcpyWithStream(other, d, 4, hipMemcpyDeviceToHost, s)",
    "hip_Memcpy2D p = {}; p.dstHost = other; p.srcDevice = d; hipDrvMemcpy2DUnaligned(&p)",
    "cudaFree(other)",
    "hipHostFree(other)",
    "cudaEventRecord(e); cudaEventSynchronize(e)",
  ])("%s blocks the host", async (call) => expect(await leavesInFlight(`${UPLOAD}; ${call}`)).toBe(false));

  it.each([
    "cudaMemcpy(other, d, 4, cudaMemcpyDeviceToDevice)",
    "cudaMemcpyPeer(other, 1, d, 0, 4)",
    "cudaMemset(other, 0, 4)",
    "cudaFreeAsync(other, s)",
    "cudaStreamQuery(s)",
    "cudaStreamAddCallback(s, done, h, 0)",
    "cudaEventRecord(e, s); cudaStreamWaitEvent(0, e)",
  ])("%s does not", async (call) => expect(await leavesInFlight(`${UPLOAD}; ${call}`)).toBe(true));

  it.each([
    "cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal)",
    "cudaStreamBeginCaptureToGraph(s, g, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal)",
    "cuStreamBeginCaptureToGraph(s, g, nullptr, nullptr, 0, CU_STREAM_CAPTURE_MODE_GLOBAL)",
  ])("a copy after %s does not run yet", async (begin) => {
    expect(await leavesInFlight(`${begin}; ${UPLOAD}; cudaStreamEndCapture(s, &g)`)).toBe(false);
  });

  it.each(["hipHostMalloc(&h, 4)", "hipExtHostAlloc(&h, 4, 0)", "cuMemHostAlloc(&h, 4, 0)"])(
    "%s pins memory",
    async (pin) => expect(await leavesInFlight(UPLOAD, pin)).toBe(true),
  );
});

describe("SYCL 2020", () => {
  /** Whether writing to `h` after these calls is flagged. `e` is the event of its upload on an out-of-order queue. */
  const leavesInFlight = (calls) =>
    isFlagged(
      "a.cpp",
      `#include <sycl/sycl.hpp>
      void run(int* other, sycl::buffer<int>& b) {
        sycl::queue q;
        int* h = sycl::malloc_host<int>(1, q);
        int* d = sycl::malloc_device<int>(1, q);
        sycl::event e = q.memcpy(d, h, 4);
        ${calls};
        h[0] = 1;
      }`,
    );
  const submitted = (command) => (after) =>
    `q.submit([&](sycl::handler& g) { sycl::accessor a(b, g); ${after && "g.depends_on(e);"} g.${command}; })`;

  it.each([
    ["copy", (after) => `q.copy(d, other, 1${after})`],
    ["fill", (after) => `q.fill(other, 0, 1${after})`],
    ["prefetch", (after) => `q.prefetch(other, 4${after})`],
    ["mem_advise", (after) => `q.mem_advise(other, 4, 0${after})`],
    ["single_task", submitted("single_task([=] {})")],
    ["parallel_for_work_group", submitted("parallel_for_work_group(sycl::range<1>(1), [=](sycl::group<1>) {})")],
    ["update_host", submitted("update_host(a)")],
  ])("the event of %s covers what it depends on, and nothing else", async (_, command) => {
    expect(await leavesInFlight(`${command(", e")}.wait()`)).toBe(false);
    expect(await leavesInFlight(`${command("")}.wait()`)).toBe(true);
  });

  it.each(["e.wait_and_throw()", "sycl::event::wait({e})", "sycl::event::wait_and_throw({e})", "q.wait()"])(
    "%s blocks the host",
    async (call) => expect(await leavesInFlight(call)).toBe(false),
  );

  it.each(["q.throw_asynchronous()", "sycl::free(other, q)"])("%s need not", async (call) => {
    expect(await leavesInFlight(call)).toBe(true);
  });
});
