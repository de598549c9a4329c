#include <mutex>
__constant__ float sigma;
__global__ void soften(float* v) { v[threadIdx.x] /= sigma; }
class Softener {
    static std::mutex lock_;
    cudaStream_t stream_;
    void drain() { cudaStreamSynchronize(stream_); }
public:
    explicit Softener(cudaStream_t s) : stream_(s) {}
    void run(float x, float* v);
};
std::mutex Softener::lock_;
void Softener::run(float x, float* v) {
    std::scoped_lock guard(lock_);
    cudaMemcpyToSymbolAsync(sigma, &x, sizeof x, 0, cudaMemcpyHostToDevice, stream_);
    soften<<<1, 64, 0, stream_>>>(v);
    drain();
}
