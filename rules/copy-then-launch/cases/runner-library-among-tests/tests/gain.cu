#include <cuda_runtime.h>
#include "runner.h"

__constant__ float gain;
__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

struct GainCheck : Check {
    void body() override {
        cudaMemcpyToSymbol(gain, &chosen, sizeof chosen);
        amplify<<<1, 64>>>(data);
    }
    float chosen;
    float* data;
};
