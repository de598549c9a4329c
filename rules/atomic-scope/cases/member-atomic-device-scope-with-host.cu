#include <cuda_runtime.h>
#include <cuda/atomic>

#include <new>
struct Progress {
    cuda::atomic<int, cuda::thread_scope_device> done{0};  // expect: atomic-scope
    __host__ __device__ void tick() { done.fetch_add(1); }
};
__global__ void work(Progress* p) { p->tick(); }
int main() {
    void* raw;
    cudaMallocManaged(&raw, sizeof(Progress));
    auto* p = new (raw) Progress;
    work<<<8, 64>>>(p);
    for (int i = 0; i < 1000; ++i) p->tick();
    cudaDeviceSynchronize();
}
