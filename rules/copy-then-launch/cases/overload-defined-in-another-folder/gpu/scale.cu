#include "../common/run.h"
extern __constant__ float gain;
__global__ void scale(float* values) { values[threadIdx.x] *= gain; }

void scaleBy(const float* wanted, float* values) {
    prepare(wanted);  // expect: copy-then-launch
    scale<<<1, 64>>>(values);
}
