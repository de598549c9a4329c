#include <cuda_runtime.h>

struct Allocator { virtual void* get(size_t) = 0; };
struct PageLocked : Allocator { void* get(size_t n) override { void* p; cudaMallocHost(&p, n); return p; } };
static Allocator* hostAllocator() { static PageLocked a; return &a; }
int main() {
    int *h = static_cast<int*>(hostAllocator()->get(4)), *d;
    cudaMalloc(&d, 32);
    auto flush = [&](int i) { cudaMemcpyAsync(d + i, h, 4, cudaMemcpyDefault); };
    for (int i = 0; i < 8; ++i) {
        *h = i;  // expect: inflight-host-buffer
        flush(i);
    }
    cudaDeviceSynchronize();
    cudaFreeHost(h);
}
