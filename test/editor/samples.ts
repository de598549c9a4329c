// Small projects for the editor tests.

/** `busy`, on the fourth line, exists once for each type, and guards memory that exists once. */
export const PACK = `#include <mutex>
extern char workspace[4096];
template <typename T> void pack(T value) {
    static std::mutex busy;
    std::lock_guard<std::mutex> guard(busy);
    *reinterpret_cast<T*>(workspace) = value;
}
void packBoth() { pack(1.0f); pack(2.0); }
`;
export const BUSY = { start: { line: 3, character: 23 }, end: { line: 3, character: 23 } };
/** What to replace in `PACK` to repair it by hand: a workspace for each lock. */
export const OWN_WORKSPACE = ["busy;", "busy; static char workspace[4096];"];

/** The header's lock is a hazard only while both sources include it. */
export const JOURNAL = {
  "journal.h": `#pragma once
#include <mutex>
extern int entries;
static std::mutex journalLock;
static void append() {
    std::lock_guard<std::mutex> guard(journalLock);
    ++entries;
}
`,
  "reader.cpp": `#include "journal.h"\nint entries;\nvoid readAll() { append(); }\n`,
  "writer.cpp": `#include "journal.h"\nvoid writeAll() { append(); }\n`,
};

export const FIR = `#include <cuda_runtime.h>

__constant__ float taps[16];

__global__ void fir(const float* in, float* out) {
    for (int k = 0; k < 16; ++k) out[threadIdx.x] += taps[k] * in[threadIdx.x + k];
}

void filter(const float* weights, const float* in, float* out, cudaStream_t stream) {
    cudaMemcpyToSymbolAsync(taps, weights, sizeof taps, 0, cudaMemcpyHostToDevice, stream);
    fir<<<1, 256, 0, stream>>>(in, out);
}
`;
export const COPY = { start: { line: 9, character: 4 }, end: { line: 9, character: 4 } };
