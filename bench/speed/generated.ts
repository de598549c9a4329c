/** A project of any size. Its modules share one header, reuse each other's names and call their neighbours. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const MODULES = 100;
const HAZARD_EVERY = 10;
const PLAIN_FUNCTIONS = 40;

const COMMON = `#pragma once
#include <cuda_runtime.h>
#include <stdexcept>
#define CHECK(call) do { if ((call) != cudaSuccess) throw std::runtime_error(#call); } while (0)
struct Context { cudaStream_t stream; cudaEvent_t done; };
`;

function gpuCode(index: number, hazardous: boolean): string {
  const wait = "  CHECK(cudaEventSynchronize(context.done));\n";
  const reuse = "  staging[0] = 0;\n";
  return `#include "common.h"
#include "module${index}.h"

static __global__ void scale(float* data, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) data[at] *= 2;
}

void upload${index}(Context& context, float* device, int count) {
  float* staging;
  CHECK(cudaMallocHost(&staging, count * sizeof(float)));
  for (int at = 0; at < count; at++) staging[at] = weight${index}_0(at);
  CHECK(cudaMemcpyAsync(device, staging, count * sizeof(float), cudaMemcpyHostToDevice, context.stream));
  CHECK(cudaEventRecord(context.done, context.stream));
  scale<<<(count + 255) / 256, 256, 0, context.stream>>>(device, count);
${hazardous ? reuse + wait : wait + reuse}  CHECK(cudaFreeHost(staging));
}
`;
}

function hostCode(index: number): string {
  const functions = Array.from(
    { length: PLAIN_FUNCTIONS },
    (_, step) => `float weight${index}_${step}(int at) {
  float sum = ${step + 1 < PLAIN_FUNCTIONS ? `weight${index}_${step + 1}(at)` : "0"};
  for (int tap = 0; tap < ${step + 2}; tap++) sum += at % (tap + 1);
  return sum;
}
`,
  );
  const previous = Math.max(index - 1, 0);
  return `#include "module${index}.h"
#include "module${previous}.h"

${functions.join("\n")}
void run${index}(Context& context, float* device) {
  upload${previous}(context, device, 64);
  upload${index}(context, device, 64);
}
`;
}

/** Returns the number of hazards that it planted. */
export function generateProject(folder: string, modules: number): number {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  write("include/common.h", COMMON);
  for (let index = 0; index < modules; index++) {
    const weights = Array.from({ length: PLAIN_FUNCTIONS }, (_, step) => `float weight${index}_${step}(int at);\n`);
    const header = `#pragma once\n#include "common.h"\nvoid upload${index}(Context&, float*, int);\n${weights.join("")}`;
    write(`include/module${index}.h`, header);
    write(`src/module${index}/upload.cu`, gpuCode(index, index % HAZARD_EVERY === 0));
    write(`src/module${index}/weights.cpp`, hostCode(index));
  }
  return Math.ceil(modules / HAZARD_EVERY);
}

/** One file of exported functions, each of which copies to the same symbol and launches its reader. */
export function generateWriters(folder: string, count: number): void {
  const writer = (
    index: number,
  ): string => `void filter${index}(const float* weights, float* data, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(taps, weights, sizeof taps, 0, cudaMemcpyHostToDevice, stream);
  apply<<<1, 64, 0, stream>>>(data);
}
`;
  const head =
    "__constant__ float taps[64];\n__global__ void apply(float* data) { data[threadIdx.x] *= taps[threadIdx.x]; }\n";
  writeFileSync(join(folder, "filters.cu"), head + Array.from({ length: count }, (_, index) => writer(index)).join(""));
}
