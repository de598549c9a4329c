#include <cuda_runtime.h>

class Pending {
    int* h_;
    cudaEvent_t e_;
public:
    Pending(const int* d, cudaStream_t s) {
        cudaMallocHost(&h_, 4);
        cudaEventCreate(&e_);
        cudaMemcpyAsync(h_, d, 4, cudaMemcpyDeviceToHost, s);
        cudaEventRecord(e_, s);
    }
    ~Pending() { cudaFreeHost(h_); }
    int get(int fallback) const { return cudaEventQuery(e_) == cudaSuccess ? *h_ : fallback; }
    int get() const { cudaEventSynchronize(e_); return *h_; }
};
int total(const int* d, cudaStream_t s) {
    Pending a(d, s), b(d + 1, s);
    return a.get(0) + b.get();
}
