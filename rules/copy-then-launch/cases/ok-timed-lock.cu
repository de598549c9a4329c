#include <chrono>
#include <mutex>

__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

static std::timed_mutex rowMutex;

void labelRow(int r, int* v, std::chrono::steady_clock::time_point deadline) {
    if (!rowMutex.try_lock_until(deadline)) return;
    cudaMemcpyToSymbol(row, &r, sizeof r);
    label<<<1, 64>>>(v);
    cudaDeviceSynchronize();
    rowMutex.unlock();
}
