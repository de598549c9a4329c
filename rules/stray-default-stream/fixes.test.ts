import { describe, expect, it } from "vitest";
import { fixed } from "../../test/support/fixed";

const KERNELS = `__constant__ float gain;
__global__ void fill(float* v) { *v = gain; }
__global__ void copy(const float* v, float* out) { *out = *v; }
__global__ void server(volatile int* go) { while (!*go) {} }
`;
const OWN = "fill<<<1, 1, 0, s>>>(v);";

/** The lines that the fix adds or rewrites. */
async function fix(lines, top = "", name = "a.cu") {
  const head = "int run(float* v, float* w, float* h, int n, volatile int* go, cudaEvent_t e, cudaStream_t s)";
  const text = `${KERNELS}${top}\n${head} {\n${lines.map((line) => `  ${line}\n`).join("")}  return 0;\n}\n`;
  const diff = await fixed("stray-default-stream", { [name]: text });
  return diff?.split("\n").flatMap((line) => (line.startsWith("+") && line.length > 1 ? [line.slice(1).trim()] : []));
}

const DOWN = "cudaMemcpy(h, v, 4, cudaMemcpyDeviceToHost)";
const ASYNC = "cudaMemcpyAsync(h, v, 4, cudaMemcpyDeviceToHost, s)";
const WAIT = "cudaStreamSynchronize(s)";

describe("passing the stream", () => {
  it.each([
    ["copy<<<(n + 1), (n)>>>(v, w);", "copy<<<(n + 1), (n), 0, s>>>(v, w);"],
    ["copy<<< 1, 1, n >>>(v, w);", "copy<<< 1, 1, n, s >>>(v, w);"],
    ["copy<<<1, 1, 0, (cudaStream_t)0>>>(v, w);", "copy<<<1, 1, 0, s>>>(v, w);"],
    ["cudaMemset2D(v, 4, 0, 4, (n));", "cudaMemset2DAsync(v, 4, 0, 4, (n), s);"],
    ["cudaMemsetAsync(v, 0, 4, NULL);", "cudaMemsetAsync(v, 0, 4, s);"],
    ["cuMemsetD32((CUdeviceptr)v, 0, 1);", "cuMemsetD32Async((CUdeviceptr)v, 0, 1, s);"],
    ["thrust::sort(thrust::device, v, v + n);", "thrust::sort(thrust::cuda::par.on(s), v, v + n);"],
    ["thrust::sort(thrust::cuda::par_nosync, v, v + n);", "thrust::sort(thrust::cuda::par_nosync.on(s), v, v + n);"],
    ["cub::DeviceReduce::Reduce(h, n, v, w, n, Max(), 0);", "cub::DeviceReduce::Reduce(h, n, v, w, n, Max(), 0, s);"],
    [
      "cub::DeviceRadixSort::SortKeys(h, n, v, w, n, 0, 32);",
      "cub::DeviceRadixSort::SortKeys(h, n, v, w, n, 0, 32, s);",
    ],
  ])("%s", async (before, after) => {
    expect(await fix([OWN, before])).toEqual([after]);
  });

  it("fills in a helper's defaults before the stream", async () => {
    const top = "static void start(float* v, int blocks = 2, cudaStream_t on = 0) { fill<<<blocks, 1, 0, on>>>(v); }";
    expect(await fix([OWN, "start(v);"], top)).toEqual(["start(v, 2, s);"]);
  });

  it("takes along the default stream's work that the step depends on", async () => {
    const lines = ["float* t;", "cudaMalloc(&t, 4);", OWN, "cudaMemset(t, 0, 4);", "copy<<<1, 1>>>(t, v);"];
    expect(await fix(lines)).toEqual(["cudaMemsetAsync(t, 0, 4, s);", "copy<<<1, 1, 0, s>>>(t, v);"]);
  });

  it("waits for the stream wherever the host waited for the default one", async () => {
    expect(await fix([OWN, "copy<<<1, 1>>>(v, w);", "cudaStreamSynchronize(0);"])).toEqual([
      "copy<<<1, 1, 0, s>>>(v, w);",
      `${WAIT};`,
    ]);
  });
});

describe("a blocking copy still blocks", () => {
  it.each([
    [`if (n) ${DOWN};`, [`if (n) { ${ASYNC}; ${WAIT}; }`]],
    [`OK(${DOWN});`, [`OK(${ASYNC});`, `OK(${WAIT});`]],
    [`cudaError_t error = ${DOWN};`, [`cudaError_t error = ${ASYNC};`, `if (error == cudaSuccess) error = ${WAIT};`]],
    [`if (${DOWN} != cudaSuccess) return 1;`, [`if (${ASYNC} != cudaSuccess || ${WAIT} != cudaSuccess) return 1;`]],
    [`if ((n = ${DOWN})) return n;`, [`if ((n = ${ASYNC}) || (n = ${WAIT})) return n;`]],
    [`return ${DOWN};`, [`{ cudaError_t status = ${ASYNC}; return status != cudaSuccess ? status : ${WAIT}; }`]],
  ])("%s", async (before, after) => {
    expect(await fix([OWN, before])).toEqual(after);
  });
});

describe("there is no edit", () => {
  it.each([
    ["where the data is used in the same statement", [OWN, `if (${DOWN} == cudaSuccess) n = h[0];`]],
    ["where CUB has other arguments before the stream", [OWN, "cub::DeviceRadixSort::SortKeys(h, n, v, w, n);"]],
    ["where an event tells the caller that the step is done", [OWN, "copy<<<1, 1>>>(v, w);", "cudaEventRecord(e);"]],
    [
      "where the default stream waits for an event",
      [OWN, "cudaStreamWaitEvent(0, e, 0);", "cudaMemset(v, 0, 4);", OWN],
    ],
    ["behind a kernel that polls", [OWN, "server<<<1, 1, 0, s>>>(go);", `${DOWN};`, "*go = 1;"]],
    ["after the stream is destroyed", [OWN, "cudaStreamDestroy(s);", `${DOWN};`]],
    ["on another GPU", ["cudaSetDevice(0);", OWN, "cudaSetDevice(1);", "copy<<<1, 1>>>(v, w);"]],
    ["in a lambda that cannot name the stream", [OWN, "[](float* p) { fill<<<1, 1>>>(p); }(v);"]],
  ])("%s", async (_, lines) => {
    expect(await fix(lines)).toBeUndefined();
  });
});
