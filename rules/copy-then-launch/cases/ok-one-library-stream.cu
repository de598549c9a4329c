#include <mutex>
static std::mutex lock;
static cudaStream_t queue;
__constant__ int delta;
__global__ void bump(int* v) { v[threadIdx.x] += delta; }

void bumpBy(int d, int* v) {
    std::lock_guard<std::mutex> guard(lock);
    if (!queue) cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking);
    cudaMemcpyToSymbolAsync(delta, &d, sizeof d, 0, cudaMemcpyHostToDevice, queue);
    bump<<<1, 64, 0, queue>>>(v);
}
