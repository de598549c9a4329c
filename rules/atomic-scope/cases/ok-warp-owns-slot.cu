#include <cuda/atomic>
constexpr int kWarp = 32;
__global__ void first(const int* v, int* results) {
    const int tid = blockIdx.x * blockDim.x + threadIdx.x;
    const int item = tid / kWarp;
    cuda::atomic_ref<int, cuda::thread_scope_block> ref{*(results + item)};
    ref.fetch_min(v[tid]);
}

void firstOfEach(const int* v, int* results) { first<<<32, 256>>>(v, results); }
