// The host watches a volatile counter on purpose.
#include <cuda_runtime.h>

__global__ void count(int* total) { *total = 7; }

struct Exchange {
    volatile int* total;
    int* mapped;
    Exchange() {
        cudaHostAlloc((void**)&total, sizeof(int), cudaHostAllocMapped);
        cudaHostGetDevicePointer(&mapped, const_cast<int*>(total), 0);
    }
    int receive(cudaStream_t stream);
};

int Exchange::receive(cudaStream_t stream) {
    *total = -1;
    count<<<1, 1, 0, stream>>>(mapped);
    while (true) {
        const int seen = *total;
        if (seen >= 0) return seen;
    }
}
