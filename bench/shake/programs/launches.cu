// A million empty launches. Prints the microseconds that each took.
#include "common.h"

__global__ void nothing() {}

int main() {
    constexpr int kLaunches = 1000000;
    nothing<<<1, 1>>>();
    cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int launch = 0; launch < kLaunches; ++launch) nothing<<<1, 1>>>();
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    std::printf("%.2f\n", time.count() / kLaunches);
}
