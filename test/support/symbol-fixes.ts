/** Hazards for the fixes of copy-then-launch, which one test reads and another compiles. */
import { finish } from "../../rules/checker";
import { applied } from "./case-fixes";
import { checkerWith } from "./cases";

const [PARAMETER, LOCK, CHAIN, WAIT] = ["kernel-parameter", "lock", "lock-and-event-chain", "lock-and-wait"];

const TAPS = `__constant__ float taps[8];
__global__ void fir(float* v) { v[0] = taps[threadIdx.x]; }
`;
const COPY = "cudaMemcpyToSymbol(taps, h, 8 * sizeof(float));";
const ASYNC = "cudaMemcpyToSymbolAsync(taps, h, 32, 0, cudaMemcpyHostToDevice, s);";
const run = (...lines) =>
  `void run(const float* h, float* v, int n, cudaStream_t s) {\n${lines.map((line) => `    ${line}\n`).join("")}}\n`;
const PLAIN = run(COPY, "fir<<<1, 8>>>(v);");

/** Each has the kinds of fix that it must be offered, in order, with some text that each must produce. */
export const EXAMPLES = {
  "symbols staged together, through a template and a prototype": [
    `__global__ void fir(float* v);
__constant__ float taps[2][4];
__constant__ int shift;
template <class T> __device__ T tap() { return taps[1][shift]; }
__global__ void fir(float* v) { v[0] = tap<float>(); }
${run(COPY, "cudaMemcpyToSymbol(shift, &n, sizeof n);", "fir<<<1, 8>>>(v);")}`,
    { [PARAMETER]: "tap<float>(taps, shift)", [LOCK]: "lock(tapsMutex)" },
  ],
  "a default argument": [
    TAPS.replace("float* v", "float* v, int k = 0") + PLAIN,
    { [PARAMETER]: "fir<<<1, 8>>>(taps, v)", [LOCK]: "" },
  ],
  "a reader that takes a pointer to non-const": [
    `__device__ float first(float* p) { return *p; }\n${TAPS.replace("taps[threadIdx.x]", "first(taps)")}${PLAIN}`,
    { [PARAMETER]: "(float* v, Taps taps)", [LOCK]: "" },
  ],
  "a count that only the caller knows": [
    TAPS + PLAIN.replace("8 * sizeof", "n * sizeof"),
    { [PARAMETER]: "<= sizeof(taps.values)) std::memcpy(taps.values, h, n * sizeof(float));", [LOCK]: "" },
  ],
  "a file that uses __grid_constant__": [
    `__global__ void other(__grid_constant__ const int x) {}\n${TAPS}${PLAIN}`,
    { [PARAMETER]: "__grid_constant__ const Taps taps", [LOCK]: "" },
  ],
  "names that are taken": [
    `struct Taps {};\nint tapsMutex;\n${TAPS}${run("int lock = n;", COPY, "fir<<<lock, 8>>>(v);")}`,
    { [PARAMETER]: "struct Taps2", [LOCK]: "lock2(tapsMutex2)" },
  ],
  "more than 4 KiB": [`#define N (1024 + 1)\n${TAPS.replace("[8]", "[N]")}${PLAIN}`, { [LOCK]: "" }],
  "a source on the device": [
    TAPS + PLAIN.replace("(float));", "(float), 0, cudaMemcpyDeviceToDevice);"),
    { [LOCK]: "" },
  ],
  "a kernel that writes the symbol": [
    TAPS.replace("__constant__", "__device__").replace("v[0] =", "taps[0] +=") + PLAIN,
    { [LOCK]: "" },
  ],
  "an initial value that a partial copy leaves": [
    TAPS.replace("[8]", "[9] = {0, 0, 0, 0, 0, 0, 0, 0, 1}") + PLAIN,
    { [LOCK]: "" },
  ],
  "a kernel whose address is taken": [`${TAPS}${PLAIN}void (*entry)(float*) = fir;\n`, { [LOCK]: "" }],
  "a status that is read": [
    TAPS + run(`if (${COPY.slice(0, -1)} != cudaSuccess) return;`, "fir<<<1, 8>>>(v);"),
    { [LOCK]: "" },
  ],
  "a copy that only some calls make": [TAPS + run(`if (n) ${COPY}`, "fir<<<1, 8>>>(v);"), {}],
  "a copy in each branch": [
    TAPS + run(`if (n) ${COPY}`, `else ${COPY.replace("h,", "h + 8,")}`, "fir<<<1, 8>>>(v);"),
    { [LOCK]: "lock(tapsMutex);\n    if (n)" },
  ],
  "a case label after the copy": [
    TAPS +
      run(
        "switch (n) {",
        "case 0:",
        `    ${COPY}`,
        "    fir<<<1, 8>>>(v);",
        "    break;",
        "default:",
        "    break;",
        "}",
      ),
    { [LOCK]: "{\n        std::lock_guard" },
  ],
  "a goto past the copy": [
    TAPS + run("if (!n) goto end;", COPY, "fir<<<1, 8>>>(v);", "end: cudaGetLastError();"),
    { [LOCK]: "{\n    std::lock_guard" },
  ],
  "a blocking copy and the caller's stream": [
    TAPS + run(COPY, "fir<<<1, 8, 0, s>>>(v);"),
    { [PARAMETER]: "", [WAIT]: "cudaMemcpyToSymbolAsync(taps, h, 8 * sizeof(float), 0, cudaMemcpyHostToDevice, s);" },
  ],
  "a wait that only some calls make": [
    TAPS + run(ASYNC, "fir<<<1, 8, 0, s>>>(v);", "if (n) cudaStreamSynchronize(s);"),
    { [PARAMETER]: "", [CHAIN]: "", [WAIT]: "cudaStreamSynchronize(s);\n    lock.unlock();\n    if (n)" },
  ],
  "a return between two launches": [
    TAPS + run(ASYNC, "fir<<<1, 8, 0, s>>>(v);", "if (n) return;", "fir<<<1, 8, 0, s>>>(v);"),
    { [PARAMETER]: "" },
  ],
  "a stream parameter to which one caller passes 0": [
    `${TAPS}static ${run(ASYNC, "fir<<<1, 8, 0, s>>>(v);")}void a(const float* h, float* v) { run(h, v, 0, 0); }
void b(const float* h, float* v, cudaStream_t own) { run(h, v, 0, own); }\n`,
    { [PARAMETER]: "", [CHAIN]: "cudaEventRecord(done, s)", [WAIT]: "cudaStreamSynchronize(s)" },
  ],
  "a lock that only one writer takes": [
    `#include <mutex>\nstatic std::mutex busy;\n${TAPS}${PLAIN}${PLAIN.replace("run", "locked").replace("{\n", "{\n    std::lock_guard<std::mutex> g(busy);\n")}`,
    { [PARAMETER]: "", [LOCK]: "lock(busy)" },
  ],
  "a template in a header": [
    {
      "a.cuh": `#pragma once\n${TAPS}template <class T> ${PLAIN}`,
      "a.cu": '#include "a.cuh"\nvoid go(const float* h, float* v) { run<int>(h, v, 0, 0); }\n',
    },
    { [PARAMETER]: "", [LOCK]: "inline std::mutex& tapsMutex()" },
  ],
  "writers in two files": [
    {
      "a.cuh": "#pragma once\nextern __constant__ float taps[8];\n__global__ void fir(float* v);\n",
      "a.cu": `#include "a.cuh"\n${TAPS}${PLAIN}`,
      "b.cu": `#include "a.cuh"\n${PLAIN.replace("run", "other")}`,
    },
    { [LOCK]: "inline std::mutex& tapsMutex()" },
  ],
  "the driver API in C": [
    {
      "a.c": `#include <cuda.h>
CUmodule module;
CUfunction kernel;
void run(const float* h, CUstream s) {
    CUdeviceptr taps;
    cuModuleGetGlobal(&taps, 0, module, "taps");
    cuModuleGetFunction(&kernel, module, "fir");
    cuMemcpyHtoDAsync(taps, h, 32, s);
    cuLaunchKernel(kernel, 1, 1, 1, 8, 1, 1, 0, s, 0, 0);
}
`,
    },
    { [WAIT]: "cuStreamSynchronize(s);\n    pthread_mutex_unlock(&tapsMutex);" },
  ],
  "one stream for each device, from an accessor": [
    `int activeDevice();\nstatic cudaStream_t streams[16];\nstatic cudaStream_t active() { return streams[activeDevice()]; }
${TAPS}${run(ASYNC.replace(" s)", " active())"), "fir<<<1, 8, 0, active()>>>(v);")}`,
    { [PARAMETER]: "", [LOCK]: "" },
  ],
  "state that a constructor may not set": [
    `${TAPS}struct Filter {
    Filter() {}
    void set(const float* h);
    void apply(float* v);
};
void Filter::set(const float* h) { ${COPY} }
void Filter::apply(float* v) { fir<<<1, 8>>>(v); }\n`,
    {},
  ],
  "state that every constructor sets": [
    `${TAPS}class Filter {
public:
    explicit Filter(const float* h);
    void apply(float* v) const;
};
Filter::Filter(const float* h) { ${COPY} }
void Filter::apply(float* v) const { fir<<<1, 8>>>(v); }\n`,
    { [PARAMETER]: "private:\n    Taps taps_{};" },
  ],
};

export async function fixesOf(source) {
  const files = typeof source === "string" ? { "a.cu": source } : source;
  const checker = await checkerWith(files);
  const [finding] = checker.check().findings.filter(({ severity }) => severity !== "note");
  return finding
    .fixes()
    .map((fix) => ({ kind: fix.kind, files: applied(files, fix), repairs: finish(checker.trial(finding, fix)) }));
}
