#include <hip/hip_runtime.h>
__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
    int* total;
    for (int g = 0; g < 2; ++g) {
        hipSetDevice(g);
        hipMalloc(&total, sizeof(int));
        hipLaunchKernelGGL(count, dim3(8), dim3(64), 0, 0, total);
    }
}
