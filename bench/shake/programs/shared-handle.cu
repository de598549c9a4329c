// Two cameras, half a frame apart, each set one kernel's shared-memory limit to their own tile size.
#include <atomic>

#include "common.h"

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kFrame{10};

__global__ void filterTile(int* out) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[kValues - 1 - threadIdx.x];
}

static void filter(int* out, int tileBytes) {
    cudaFuncSetAttribute(filterTile, cudaFuncAttributeMaxDynamicSharedMemorySize, tileBytes);
    filterTile<<<1, kValues, tileBytes>>>(out);
}

static std::atomic<bool> failed{false};

static void camera(int* out, int tileBytes, Clock::time_point start) {
    for (int round = 0; round < kRounds; ++round) {
        std::this_thread::sleep_until(start + round * kFrame);
        filter(out, tileBytes);
        if (isWrong(round, cudaGetLastError(), cudaSuccess)) failed = true;
    }
}

int main() {
    int* out;
    cudaMalloc(&out, 2 * kValues * sizeof(int));
    filter(out, 1 << 10);
    cudaDeviceSynchronize();
    const Clock::time_point start = Clock::now() + kFrame;
    std::thread wide(camera, out, 60 << 10, start);
    std::thread narrow(camera, out + kValues, 50 << 10, start + kFrame / 2);
    wide.join();
    narrow.join();
    return failed || cudaDeviceSynchronize() != cudaSuccess;
}
