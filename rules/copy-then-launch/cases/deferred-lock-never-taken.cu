#include <mutex>
static std::mutex lock;
__constant__ int stride;
__global__ void gather(int* v) { v[threadIdx.x] = threadIdx.x * stride; }

void gatherBy(int s, int* v) {
    std::unique_lock<std::mutex> guard(lock, std::defer_lock);
    cudaMemcpyToSymbol(stride, &s, sizeof s);  // expect: copy-then-launch
    gather<<<1, 64>>>(v);
}
