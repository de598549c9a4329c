// The check selects each GPU in turn and waits for it. Every launch is on the one that it leaves selected.
#include <cuda_runtime.h>

__global__ void overflow(int* most) { atomicMax(most, threadIdx.x); }

static void checkAll(const int* ids, int gpus) {
    for (int i = gpus - 1; i >= 0; --i) {
        cudaSetDevice(ids[i]);
        cudaDeviceSynchronize();
    }
}

void fill(int* most, const int* ids, int gpus, int tries) {
    for (int attempt = 0; attempt < tries; ++attempt) {
        checkAll(ids, gpus);
        overflow<<<8, 64>>>(most);
    }
}
