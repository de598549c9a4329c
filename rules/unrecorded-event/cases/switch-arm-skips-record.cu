#include <cuda_runtime.h>

__global__ void reduce(float* p) { p[1] += *p; }
enum Transport { P2P, SHM };
void recvReduce(Transport t, float* dst, const float* src, cudaStream_t copy, cudaStream_t work) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    switch (t) {
    case P2P:
        cudaMemcpyAsync(dst, src, 4, cudaMemcpyDeviceToDevice, copy);
        break;
    case SHM:
        cudaMemcpyAsync(dst, src, 4, cudaMemcpyHostToDevice, copy);
        cudaEventRecord(e, copy);
        break;
    }
    cudaStreamWaitEvent(work, e);  // expect: unrecorded-event
    reduce<<<1, 1, 0, work>>>(dst);
}
