#include <cuda/atomic>

constexpr int kBlocksPerSegment = 4;
__device__ int segment() { return blockIdx.x / kBlocksPerSegment; }
__global__ void segmentMax(const int* in, int* out) {
    int v = in[blockIdx.x * blockDim.x + threadIdx.x];
    int* slot = out + segment();
    cuda::atomic_ref<int, cuda::thread_scope_block> ref{*slot};  // expect: atomic-scope
    ref.fetch_max(v, cuda::memory_order_relaxed);
}
void reduce(const int* in, int* out, int segments) {
    segmentMax<<<segments * kBlocksPerSegment, 256>>>(in, out);
}
