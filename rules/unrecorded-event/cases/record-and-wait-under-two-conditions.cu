#include <cuda_runtime.h>

__global__ void produce(float* data) { data[threadIdx.x] = 1; }
__global__ void consume(float* data) { data[threadIdx.x] += 1; }

void evenly(float* data, bool overlap, bool large, cudaStream_t first, cudaStream_t second) {
    cudaEvent_t done;
    cudaEventCreate(&done);
    produce<<<1, 64, 0, first>>>(data);
    if (overlap && large) cudaEventRecord(done, first);
    if (overlap) {
        if (large) {
            cudaStreamWaitEvent(second, done);
            consume<<<1, 64, 0, second>>>(data);
        }
    }
}

void unevenly(float* data, bool overlap, bool large, cudaStream_t first, cudaStream_t second) {
    cudaEvent_t done;
    cudaEventCreate(&done);
    produce<<<1, 64, 0, first>>>(data);
    if (overlap && large) cudaEventRecord(done, first);
    if (overlap) {
        cudaStreamWaitEvent(second, done);  // expect: unrecorded-event
        consume<<<1, 64, 0, second>>>(data);
    }
}
