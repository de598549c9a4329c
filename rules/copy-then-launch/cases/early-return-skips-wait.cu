#include <mutex>
static std::mutex lock;
__constant__ float sigma;
__global__ void soften(float* v) { v[threadIdx.x] /= sigma; }

void softenBy(float x, float* v, cudaStream_t s, bool async) {
    std::lock_guard<std::mutex> guard(lock);
    cudaMemcpyToSymbolAsync(sigma, &x, sizeof x, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    soften<<<1, 64, 0, s>>>(v);
    if (async) return;
    cudaStreamSynchronize(s);
}
