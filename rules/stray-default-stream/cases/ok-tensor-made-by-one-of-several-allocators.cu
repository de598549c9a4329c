// Only one allocator makes tensors, far below. The plug-in's caller has no current stream of PyTorch's.
#include <torch/extension.h>
#include <cuda_runtime.h>

struct Allocator {
    virtual void* get(size_t bytes) = 0;
    void* grow(size_t bytes) { return get(bytes * 2); }
};
struct Plain : Allocator {
    void* get(size_t bytes) override { void* p; cudaMalloc(&p, bytes); return p; }
};
struct ByTensor : Allocator {
    void* get(size_t bytes) override { auto t = torch::empty({(long)bytes}, torch::kCUDA); return t.data_ptr(); }
};
struct Plugin {
    cudaStream_t side;
    void *room, *weights;
    void load(Allocator* allocator, const float* given, size_t bytes);
};

void Plugin::load(Allocator* allocator, const float* given, size_t bytes) {
    cudaStreamCreate(&side);
    room = allocator->grow(bytes);
    cudaMalloc(&weights, bytes);
    cudaMemcpy(weights, given, bytes, cudaMemcpyDeviceToDevice);
}
