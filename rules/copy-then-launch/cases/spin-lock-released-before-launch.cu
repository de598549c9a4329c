#include <atomic>
#include <cuda_runtime.h>

__constant__ float gain;
__global__ void amplify(float* p) { *p *= gain; }

static std::atomic<bool> busy;
void run(float value, float* p) {
    while (busy.exchange(true)) {}
    cudaMemcpyToSymbol(gain, &value, sizeof value);  // expect: copy-then-launch
    busy = false;
    amplify<<<1, 1>>>(p);
}
