#include <mutex>
static std::mutex lock;
static cudaStream_t workStream() { return cudaStreamPerThread; }
__constant__ int delta;
__global__ void bump(int* v) { v[threadIdx.x] += delta; }

void bumpBy(int d, int* v) {
    std::lock_guard<std::mutex> guard(lock);
    const auto s = workStream();
    cudaMemcpyToSymbolAsync(delta, &d, sizeof d, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    bump<<<1, 64, 0, s>>>(v);
}
