#include <hip/hip_runtime.h>
__global__ void count(int* total) { atomicAdd(total, 1); }  // expect: atomic-scope

int main() {
    int *total, n;
    hipGetDeviceCount(&n);
    hipMallocManaged(&total, sizeof(int));
    for (int g = 0; g < n; ++g) {
        hipSetDevice(g);
        hipLaunchKernelGGL(count, dim3(8), dim3(64), 0, 0, total);
    }
}
