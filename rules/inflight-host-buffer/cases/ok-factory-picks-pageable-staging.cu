#include <stdlib.h>
#include <cuda_runtime.h>

struct Allocator { virtual void* get(size_t) = 0; };
struct PageLocked : Allocator { void* get(size_t n) override { void* p; cudaMallocHost(&p, n); return p; } };
struct Heap : Allocator { void* get(size_t n) override { return malloc(n); } };
int main() {
    Heap heap;
    Allocator& a = heap;
    int *h = static_cast<int*>(a.get(4)), *d;
    cudaMalloc(&d, 32);
    for (int i = 0; i < 8; ++i) {
        *h = i;
        cudaMemcpyAsync(d + i, h, 4, cudaMemcpyHostToDevice);
    }
    cudaDeviceSynchronize();
    free(h);
}
