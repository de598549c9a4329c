#include <mutex>
static std::mutex lock;
__device__ int found;
__global__ void scan(const int* v) { if (v[threadIdx.x] < 0) atomicAdd(&found, 1); }

int negatives(const int* v) {
    int n = 0;
    std::unique_lock<std::mutex> guard(lock, std::defer_lock);
    guard.lock();
    cudaMemcpyToSymbol(found, &n, sizeof n);
    scan<<<1, 64>>>(v);
    cudaMemcpyFromSymbol(&n, found, sizeof n);
    guard.unlock();
    return n;
}
