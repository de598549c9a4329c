#include <cuda/atomic>

__device__ cuda::atomic<int, cuda::thread_scope_block> cursor;  // expect: atomic-scope

__global__ void compact(const int* in, int* out) {
    int x = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (x) out[cursor.fetch_add(1)] = x;
}

void compactAll(const int* in, int* out) { compact<<<32, 64>>>(in, out); }
