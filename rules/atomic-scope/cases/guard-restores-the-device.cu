#include <cuda_runtime.h>

struct OnDevice {
    explicit OnDevice(int wanted) {
        cudaGetDevice(&previous);
        cudaSetDevice(wanted);
    }
    ~OnDevice() { cudaSetDevice(previous); }
    int previous;
};

__global__ void tally(int* total) { atomicAdd(total, 1); }
__global__ void count(int* total) {
    atomicAdd(total, 1);  // expect: atomic-scope
}
__global__ void clear(float* data) { data[threadIdx.x] = 0; }

void tallyTwice(int* total, float* other, int helper) {
    tally<<<4, 64>>>(total);
    {
        OnDevice guard(helper);
        clear<<<1, 64>>>(other);
    }
    tally<<<4, 64>>>(total);
}

void countOnBoth(int* total, int helper) {
    {
        OnDevice guard(helper);
        count<<<4, 64>>>(total);
    }
    count<<<4, 64>>>(total);
}
