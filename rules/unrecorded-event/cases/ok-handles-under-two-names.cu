#include <cuda_runtime.h>
#include <library/stream.h>

__global__ void fill(float* p) { p[threadIdx.x] = 1; }
__global__ void scale(float* p) { p[threadIdx.x] *= 2; }

void foreignStream(float* p, cudaStream_t consumer) {
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    auto producer = library::currentStream();
    fill<<<1, 32, 0, producer>>>(p);
    cudaEventRecord(filled, producer.native());
    cudaStreamWaitEvent(consumer, filled, 0);
    scale<<<1, 32, 0, consumer>>>(p);
}

void listedEvent(float* p, cudaStream_t producer, cudaStream_t consumer) {
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    cudaEvent_t all[] = {filled};
    fill<<<1, 32, 0, producer>>>(p);
    for (cudaEvent_t event : all) cudaEventRecord(event, producer);
    cudaStreamWaitEvent(consumer, filled, 0);
    scale<<<1, 32, 0, consumer>>>(p);
}
