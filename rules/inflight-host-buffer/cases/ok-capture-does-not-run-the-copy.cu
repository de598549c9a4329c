#include <cuda_runtime.h>

void replay(int* d, cudaStream_t s) {
    int* h;
    cudaGraph_t g;
    cudaGraphExec_t x;
    cudaMallocHost(&h, 4);
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(d, h, 4, cudaMemcpyHostToDevice, s);
    cudaStreamEndCapture(s, &g);
    cudaGraphInstantiateWithFlags(&x, g, 0);
    for (int i = 0; i < 4; ++i) {
        *h = i;
        cudaGraphLaunch(x, s);
        cudaStreamSynchronize(s);
    }
    cudaFreeHost(h);
}
