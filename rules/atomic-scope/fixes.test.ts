import { describe, expect, it } from "vitest";
import { fixed } from "../../test/support/fixed";

const fix = (text, name = "a.cu") => fixed("atomic-scope", { [name]: text });
const onEveryGpu = (type, kernel) =>
  fix(`${kernel}
void run(int gpus) {
  ${type}* total;
  cudaMallocManaged(&total, 64);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    cudaSetDevice(gpu);
    count<<<8, 32>>>(total);
  }
}
`);
const kernel = (type, body) => `__global__ void count(${type}* total) {\n  ${body}\n}`;

describe("atomic functions", () => {
  it("changes the suffix", async () => {
    expect(await onEveryGpu("int", kernel("int", "::atomicMax(total, 1);"))).toMatchInlineSnapshot(`
      "widen-scope
       __global__ void count(int* total) {
      -  ::atomicMax(total, 1);
      +  ::atomicMax_system(total, 1);"
    `);
    const blocks = `${kernel("int", "atomicAdd_block(total, 1);")}\nvoid run(int* p) { count<<<8, 32>>>(p); }`;
    expect(await fix(blocks)).toMatchInlineSnapshot(`
      "widen-scope
       __global__ void count(int* total) {
      -  atomicAdd_block(total, 1);
      +  atomicAdd(total, 1);"
    `);
  });

  it("changes a macro's body", async () => {
    const text = `// Counting.\n#define BUMP(p) atomicAdd(p, 1)\n${kernel("int", "BUMP(total);")}`;
    expect(await onEveryGpu("int", text)).toMatchInlineSnapshot(`
      "widen-scope
       // Counting.
      -#define BUMP(p) atomicAdd(p, 1)
      +#define BUMP(p) atomicAdd_system(p, 1)"
    `);
  });

  it.each([
    ["__half", "", "atomicAdd(total, 1);"],
    ["unsigned short", "", "atomicCAS(total, 0, 1);"],
    ["float", "__device__ float atomicMin(float* p, float v) { return v; }\n", "atomicMin(&total[0], 1.f);"],
  ])("has no fix where %s has no _system overload", async (type, top, body) => {
    expect(await onEveryGpu(type, top + kernel(type, body))).toBeUndefined();
  });

  it("has no fix on mapped memory that the host updates too", async () => {
    const text = `${kernel("int", "atomicAdd(total, 1);")}
void run() {
  int* total;
  cudaHostAlloc(&total, 4, cudaHostAllocMapped);
  count<<<8, 32>>>(total);
  __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
}`;
    expect(await fix(text)).toBeUndefined();
  });
});

describe("atomic types", () => {
  const REF = "cuda::atomic_ref<int, cuda::thread_scope_device>";

  it("leaves other locals of the same type alone", async () => {
    const other = `__device__ void other(int* p) { ${REF} own(*p); own.store(0); }\n`;
    expect(await onEveryGpu("int", other + kernel("int", `${REF} sum(*total);\n  sum.fetch_add(1);`)))
      .toMatchInlineSnapshot(`
      "widen-scope
       __global__ void count(int* total) {
      -  cuda::atomic_ref<int, cuda::thread_scope_device> sum(*total);
      +  cuda::atomic_ref<int, cuda::thread_scope_system> sum(*total);"
    `);
  });

  it("changes an alias", async () => {
    const text = `// Counting.\nusing Sum = ${REF};\n${kernel("int", "Sum(*total).fetch_add(1);")}`;
    expect(await onEveryGpu("int", text)).toMatchInlineSnapshot(`
      "widen-scope
       // Counting.
      -using Sum = cuda::atomic_ref<int, cuda::thread_scope_device>;
      +using Sum = cuda::atomic_ref<int, cuda::thread_scope_system>;"
    `);
  });

  it("changes a parameter together with what is passed to it", async () => {
    const type = "cuda::atomic<int, cuda::thread_scope_device>";
    expect(await onEveryGpu(type, kernel(type, "total->fetch_add(1);"))).toMatchInlineSnapshot(`
      "widen-scope
      -__global__ void count(cuda::atomic<int, cuda::thread_scope_device>* total) {
      +__global__ void count(cuda::atomic<int, cuda::thread_scope_system>* total) {
       void run(int gpus) {
      -  cuda::atomic<int, cuda::thread_scope_device>* total;
      +  cuda::atomic<int, cuda::thread_scope_system>* total;"
    `);
  });

  it("changes a SYCL scope", async () => {
    const text = `#include <sycl/sycl.hpp>
void run(sycl::queue& q, int* total) {
  q.parallel_for(sycl::nd_range<1>(1024, 32), [=](sycl::nd_item<1>) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group> sum(*total);
    sum.fetch_add(1);
  });
}`;
    expect(await fix(text, "a.cpp")).toMatchInlineSnapshot(`
      "widen-scope
         q.parallel_for(sycl::nd_range<1>(1024, 32), [=](sycl::nd_item<1>) {
      -    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group> sum(*total);
      +    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> sum(*total);"
    `);
  });
});
