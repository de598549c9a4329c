#include <cuda_runtime.h>

static void join(cudaStream_t from, cudaStream_t into) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    cudaEventRecord(e, from);
    cudaStreamWaitEvent(into, e);
    cudaEventDestroy(e);
}
int rowCount(const int* d, cudaStream_t side, cudaStream_t user) {
    int* h;
    cudaMallocHost(&h, 4);
    cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, side);
    join(side, user);
    cudaStreamSynchronize(user);
    int n = *h;
    cudaFreeHost(h);
    return n;
}
