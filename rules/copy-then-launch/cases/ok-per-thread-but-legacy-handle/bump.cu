#include <mutex>
static std::mutex lock;
__constant__ int delta;
__global__ void bump(int* v) { v[threadIdx.x] += delta; }

void bumpBy(int d, int* v) {
    std::lock_guard<std::mutex> guard(lock);
    cudaMemcpyToSymbolAsync(delta, &d, sizeof d, 0, cudaMemcpyHostToDevice, cudaStreamLegacy);
    bump<<<1, 64, 0, cudaStreamLegacy>>>(v);
}
