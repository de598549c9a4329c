// The event does not cover the launch, so the chain is broken.
#include <mutex>
__constant__ float scale;
__global__ void rescale(float* v) { v[threadIdx.x] *= scale; }

void scaleBy(float x, float* v, cudaStream_t s) {
    static std::mutex lock;
    static cudaEvent_t last;
    std::lock_guard<std::mutex> guard(lock);
    if (!last) cudaEventCreate(&last);
    cudaStreamWaitEvent(s, last);  // allow: unrecorded-event
    cudaMemcpyToSymbolAsync(scale, &x, sizeof x, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    cudaEventRecord(last, s);
    rescale<<<1, 64, 0, s>>>(v);
}
