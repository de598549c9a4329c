// Step 0 takes both branches.
#include <cuda_runtime.h>

__global__ void blend(float* slow, float* fast) { slow[0] = fast[0] = (slow[0] + fast[0]) / 2; }

struct Averager {
    float *slow, *fast;
    unsigned steps, period;
    void update(cudaStream_t stream) {
        if (steps == 0) cudaMemcpy(slow, fast, sizeof(float), cudaMemcpyDeviceToDevice);  // expect: stray-default-stream
        if (steps % period == 0) blend<<<1, 1, 0, stream>>>(slow, fast);
    }
};
