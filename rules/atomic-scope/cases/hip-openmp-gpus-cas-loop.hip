#include <hip/hip_runtime.h>

__device__ void maxFloat(float* p, float v) {
    int* bits = reinterpret_cast<int*>(p);
    int old = *bits, seen;
    do {
        seen = old;
        old = atomicCAS(bits, seen, __float_as_int(fmaxf(v, __int_as_float(seen))));  // expect: atomic-scope
    } while (old != seen);
}
__global__ void residual(float* worst) { maxFloat(worst, threadIdx.x); }
int main() {
    float* worst;
    hipMallocManaged(&worst, 4);
#pragma omp parallel for
    for (int d = 0; d < 4; ++d) {
        hipSetDevice(d);
        hipLaunchKernelGGL(residual, 8, 64, 0, 0, worst);
        hipDeviceSynchronize();
    }
}
