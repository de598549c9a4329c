#include <mutex>
#include <cuda_runtime.h>

__constant__ float c_box[3];
__global__ void wrap(float* x) { *x = fmodf(*x, c_box[0]); }
static std::mutex boxLock;
class Section {
    std::unique_lock<std::mutex> held_;
    cudaStream_t s_;
public:
    explicit Section(cudaStream_t s) : held_(boxLock), s_(s) {}
    ~Section() { cudaStreamSynchronize(s_); }
};
void putInBox(const float* box, float* x, cudaStream_t s) {
    Section section(s);
    cudaMemcpyToSymbolAsync(c_box, box, 12, 0, cudaMemcpyHostToDevice, s);
    wrap<<<1, 1, 0, s>>>(x);
}
