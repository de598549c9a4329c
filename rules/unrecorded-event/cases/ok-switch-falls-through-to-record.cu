#include <cuda_runtime.h>

__global__ void reduce(float* p) { p[1] += *p; }
enum Transport { P2P, Flush, Local };
void recvReduce(Transport t, float* dst, const float* src, cudaStream_t copy, cudaStream_t work) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    switch (t) {
    case P2P:
        cudaMemcpyAsync(dst, src, 4, cudaMemcpyDeviceToDevice, copy);
        [[fallthrough]];
    case Flush:
        cudaEventRecord(e, copy);
        break;
    default:
        cudaMemcpyAsync(dst, src, 4, cudaMemcpyDeviceToDevice, work);
    }
    cudaStreamWaitEvent(work, e);
    reduce<<<1, 1, 0, work>>>(dst);
}
