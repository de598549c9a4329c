#include <cuda/atomic>
template <class T> using BlockRef = cuda::atomic_ref<T, cuda::thread_scope_block>;
struct Scratch { int hits; };
__global__ void count(const int* v, int* out) {
    __shared__ Scratch scratch;
    if (threadIdx.x == 0) scratch.hits = 0;
    __syncthreads();
    BlockRef<int> hits(scratch.hits);
    if (v[blockIdx.x * 64 + threadIdx.x]) hits.fetch_add(1);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = hits.load();
}

void countAll(const int* v, int* out) { count<<<32, 64>>>(v, out); }
