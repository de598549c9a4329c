/** What the vendors' references say that a call does, held against what the rules make of it. */
import { describe, expect, it } from "vitest";
import { checkerWith, flagged } from "./support/cases";

async function isFlagged(path: string, text: string): Promise<boolean> {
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

  it.each([
    ["cudaMemcpyToSymbol(table, other, 4)", true],
    ["cudaMemcpyToSymbol(table, other, 4, 0, cudaMemcpyDefault)", true],
    ["cudaMemcpyToSymbol(table, d, 4, 0, cudaMemcpyDeviceToDevice)", false],
    ["cudaMemcpyFromSymbol(other, table, 4)", true],
    ["cudaMemcpyFromSymbol(other, table, 4, 0, cudaMemcpyDeviceToDevice)", false],
    ["hipMemcpyFromSymbol(other, HIP_SYMBOL(table), 4, 0, hipMemcpyDeviceToDevice)", false],
    ["hipMemcpy(other, d, 4, hipMemcpyDeviceToDeviceNoCU)", false],
    ["cudaMemcpy3DParms p = {}; p.kind = cudaMemcpyDeviceToHost; cudaMemcpy3D(&p)", true],
    ["cudaMemcpy3DParms p = {}; p.kind = cudaMemcpyDeviceToDevice; cudaMemcpy3D(&p)", false],
    ["int* m; cudaMallocManaged(&m, 4); cudaMemcpy(m, d, 4, cudaMemcpyDeviceToDevice)", true],
    ["int* m; cudaMallocManaged(&m, 4); cudaMemset(m, 0, 4)", true],
    ["int* m; cudaMallocHost(&m, 4); cudaMemset(m, 0, 4)", true],
    ["int* m; cudaMallocHost(&m, 4); cudaMemsetAsync(m, 0, 4)", false],
    ["int* m; cudaMalloc(&m, 4); cudaMemset(m, 0, 4)", false],
    ["int x, y; cudaMemcpyAsync(&x, &y, 4, cudaMemcpyHostToHost, s)", true],
    ["int x, y; hipMemcpyAsync(&x, &y, 4, hipMemcpyHostToHost, s)", false],
    ["cudaFreeArray(a)", true],
    ["hipFreeArray(a)", true],
    ["hipArrayDestroy(a)", true],
    ["cudaStreamDestroy(s)", false],
    ["cudaStreamSynchronize(0)", true],
    ["cudaStreamSynchronize(cudaStreamPerThread)", false],
    ["hipStream_t t; hipExtStreamCreateWithCUMask(&t, 1, mask); hipStreamSynchronize(t)", false],
  ])("%s waits for a blocking stream: %s", async (call: string, waits: boolean) => {
    expect(await leavesInFlight(`${UPLOAD}; ${call}`)).toBe(!waits);
  });

  it.each(["cudaMemcpyToSymbol(table, other, 4)", "int* m; cudaMallocHost(&m, 4); cudaMemset(m, 0, 4)"])(
    "%s does not wait for a non-blocking stream",
    async (call: string) => {
      const stream = "cudaStream_t t; cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking)";
      expect(await leavesInFlight(`${stream}; ${UPLOAD.replace("s)", "t)")}; ${call}`)).toBe(true);
    },
  );

  it("has finished a copy between host buffers when the call returns", async () => {
    expect(await leavesInFlight("cudaMemcpyAsync(other, h, 4, cudaMemcpyHostToHost, s)")).toBe(false);
    expect(await leavesInFlight("cudaMemcpyAsync(other, h, 4, cudaMemcpyDefault, s)")).toBe(true);
  });

  it.each(["cuda", "hip"])("finds the buffer in a pitched pointer of %s", async (api: string) => {
    const copy = `${api}Memcpy3DParms p = {}; p.srcPtr = make_${api}PitchedPtr(h, 4, 1, 1); p.dstArray = a;
      p.kind = ${api}MemcpyHostToDevice; ${api}Memcpy3DAsync(&p, s)`;
    expect(await leavesInFlight(copy)).toBe(true);
    expect(await leavesInFlight(`${copy}; ${api}StreamSynchronize(s)`)).toBe(false);
  });

  it.each(["cudaLaunchHostFunc", "cudaStreamAddCallback", "cuStreamAddCallback", "hipStreamAddCallback"])(
    "a function that %s runs may tell the host that the stream has got there",
    async (api: string) => {
      expect(await leavesInFlight(`${UPLOAD}; Latch latch; ${api}(s, open, &latch, 0); latch.wait()`)).toBe(false);
    },
  );

  it.each(["hipExtModuleLaunchKernel", "hipHccModuleLaunchKernel"])(
    "%s records its stop event",
    async (api: string) => {
      const launch = `${api}(f, 1, 1, 1, 1, 1, 1, 0, s, nullptr, nullptr, nullptr, e)`;
      expect(await leavesInFlight(`${UPLOAD}; ${launch}; hipEventSynchronize(e)`)).toBe(false);
    },
  );

  const ONE_GPU = "count<<<8, 64>>>(total);";
  const EVERY_GPU = `for (int gpu = 0; gpu < 4; ++gpu) { hipSetDevice(gpu); ${ONE_GPU} }`;

  it.each([
    ["__hip_atomic_fetch_add(total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WAVEFRONT)", true, true],
    ["__hip_atomic_fetch_add(total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)", true, true],
    ["__hip_atomic_fetch_max(total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)", false, true],
    ["__hip_atomic_compare_exchange_strong(total, &old, 1, 0, 0, __HIP_MEMORY_SCOPE_AGENT)", false, true],
    ["__hip_atomic_fetch_add(total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM)", false, false],
    ["__hip_atomic_fetch_add(total, 1, __ATOMIC_RELAXED, SCOPE)", false, false],
    ["unsafeAtomicAdd(total, 1)", false, true],
    ["safeAtomicMax(total, 1)", false, true],
  ])("%s is too narrow for blocks: %s, for GPUs: %s", async (update: string, blocks: boolean, gpus: boolean) => {
    const isNarrow = (launches: string): Promise<boolean> =>
      isFlagged(
        "a.hip",
        `__global__ void count(float* total) { float old = 0; ${update}; }
        void run() { float* total; hipMallocManaged(&total, 4); ${launches} }`,
      );
    expect([await isNarrow(ONE_GPU), await isNarrow(EVERY_GPU)]).toEqual([blocks, gpus]);
  });

  it.each([
    ["a.hip", "", "atomicInc", 0],
    ["a.cpp", "#include <hip/hip_runtime.h>", "atomicDec", 0],
    ["a.hip", "", "atomicAdd", 1],
    ["a.cu", "", "atomicInc", 1],
  ])("in %s with '%s', %s has %i system forms", async (path: string, top: string, name: string, forms: number) => {
    const checker = await checkerWith({
      [path]: `${top}
        __global__ void count(unsigned* total) { ${name}(total, 9); }
        void run() { unsigned* total; hipMallocManaged(&total, 4); ${EVERY_GPU} }`,
    });
    expect(checker.check().findings.map((finding) => finding.fixes().length)).toEqual([forms]);
  });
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

  it.each(["q.prefetch(other, 4, e)", "q.mem_advise(other, 4, 0, e)", submitted("update_host(a)")(", e")])(
    "%s runs nothing on the host that could announce the upload's end",
    async (command: string) => {
      expect(await leavesInFlight(`${command}; q.memset(other, 0, 4).wait()`)).toBe(true);
    },
  );

  it.each(["copy(a, other)", "copy(other, a)", "fill(a, 0)", "require(a)"])(
    "the event of a group with %s covers what it depends on, and nothing else",
    async (command: string) => {
      expect(await leavesInFlight(`${submitted(command)(", e")}.wait()`)).toBe(false);
      expect(await leavesInFlight(`${submitted(command)("")}.wait()`)).toBe(true);
    },
  );

  it.each(["copy(a, other)", "fill(a, 0)"])(
    "the event of the shortcut %s follows its queue",
    async (command: string) => {
      const after = (properties: string): Promise<boolean> =>
        leavesInFlight(
          `e.wait(); sycl::queue r{${properties}}; sycl::accessor a(b); r.memcpy(d, h, 4); r.${command}.wait()`,
        );
      expect(await after("sycl::property::queue::in_order()")).toBe(false);
      expect(await after("")).toBe(true);
    },
  );

  it("waits through another queue for what its commands depend on", async () => {
    expect(await leavesInFlight("sycl::queue r; r.memset(other, 0, 4, e); r.wait()")).toBe(false);
    expect(await leavesInFlight("sycl::queue r; r.memset(other, 0, 4); r.wait()")).toBe(true);
    expect(await leavesInFlight("sycl::queue r; r.memset(other, 0, 4, e); r.memset(d, 0, 4).wait()")).toBe(true);
  });

  const STATUS = "get_info<sycl::info::event::command_execution_status>()";
  const TIME = "get_profiling_info<sycl::info::event_profiling::command_";

  it.each([
    [`auto end = e.${TIME}end>()`, false],
    [`auto end = e.template ${TIME}end>()`, false],
    [`\n#define END(x) x.${TIME}end>()\n auto end = END(e)`, false],
    [`while (e.${STATUS} != sycl::info::event_command_status::complete) {}`, false],
    [`auto start = e.${TIME}start>()`, true],
    [`auto end = q.memset(other, 0, 4).${TIME}end>()`, true],
    ["auto device = q.get_info<sycl::info::queue::device>()", true],
  ])("after %s, the upload may still run: %s", async (query: string, running: boolean) => {
    expect(await leavesInFlight(query)).toBe(running);
  });

  it.each([
    ["sycl::malloc<int>(1, q, sycl::usm::alloc::device)", "sycl::free", false],
    ["sycl::aligned_alloc<int>(64, 1, q, sycl::usm::alloc::device, {})", "sycl::free", false],
    ["sycl::malloc<int>(1, q, sycl::usm::alloc::host)", "sycl::free", true],
    ["sycl::malloc<int>(1, q, sycl::usm::alloc::shared)", "sycl::free", true],
    ["malloc_device<int>(1, q)", "free", false],
    ["given", "free", false],
    ["malloc_host<int>(1, q)", "sycl::free", true],
    ["malloc_shared<int>(1, q)", "free", true],
  ])("%s, given to %s, is host memory: %s", async (memory: string, free: string, onHost: boolean) => {
    const text = `#include <sycl/sycl.hpp>
      void run(sycl::queue& q, int* d, int* given) { int* p = ${memory}; q.memcpy(d, p, 4); ${free}(p, q); }`;
    expect(await isFlagged("a.cpp", text)).toBe(onHost);
  });

  it.each([
    ["memory_scope::work_group", "fetch_add(1)", true],
    ["memory_scope_work_group", "fetch_add(1)", true],
    ["memory_scope_sub_group", "fetch_add(1)", true],
    ["memory_scope_device", "fetch_add(1)", false],
    ["memory_scope::work_group", "fetch_add(1, sycl::memory_order::relaxed, sycl::memory_scope::device)", false],
    ["memory_scope::device", "fetch_add(1, sycl::memory_order::relaxed, sycl::memory_scope::work_group)", true],
    ["memory_scope::work_group", "fetch_add(device)", true],
  ])("an atomic_ref of %s is too narrow for %s: %s", async (scope: string, update: string, narrow: boolean) => {
    const text = `#include <sycl/sycl.hpp>
      void run(sycl::queue& q, int* total, int device) {
        q.parallel_for(sycl::nd_range<1>(1024, 64), [=](sycl::nd_item<1>) {
          sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::${scope}> sum(*total);
          sum.${update};
        });
      }`;
    expect(await isFlagged("a.cpp", text)).toBe(narrow);
  });
});
