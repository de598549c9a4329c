#include <mutex>
static std::recursive_mutex lock;
__constant__ int mask;
__global__ void keep(int* v) { v[threadIdx.x] &= mask; }

bool keepBits(int m, int* v) {
    lock.lock();
    if (cudaMemcpyToSymbol(mask, &m, sizeof m) != cudaSuccess) {
        lock.unlock();
        return false;
    }
    keep<<<1, 64>>>(v);
    lock.unlock();
    return true;
}
