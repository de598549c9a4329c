#include <cuda_runtime.h>

__global__ void tally(int* c) { atomicAdd(c, 1); }
class Context {
    const int device_;
    int* count_;
    cudaStream_t lanes_[4];
    void activate() const { cudaSetDevice(device_); }
public:
    explicit Context(int d) : device_(d) {
        activate();
        cudaMallocManaged(&count_, 4);
        for (auto& s : lanes_) cudaStreamCreate(&s);
    }
    void run() { for (auto s : lanes_) { activate(); tally<<<8, 64, 0, s>>>(count_); } }
};
int main() {
    Context a(0), b(1);
    a.run();
    b.run();
}
