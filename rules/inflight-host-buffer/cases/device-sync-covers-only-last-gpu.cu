#include <stdio.h>
#include <cuda_runtime.h>

struct Gpu { float *d, *h; cudaStream_t s; };
int main() {
    Gpu g[2];
    for (int i = 0; i < 2; ++i) {
        cudaSetDevice(i);
        cudaMalloc(&g[i].d, 4);
        cudaMallocHost(&g[i].h, 4);
        cudaStreamCreate(&g[i].s);
    }
    cudaSetDevice(0);
    cudaMemcpyAsync(g[0].h, g[0].d, 4, cudaMemcpyDeviceToHost, g[0].s);
    cudaSetDevice(1);
    cudaMemcpyAsync(g[1].h, g[1].d, 4, cudaMemcpyDeviceToHost, g[1].s);
    cudaDeviceSynchronize();
    printf("%f\n", *g[1].h);
    printf("%f\n", *g[0].h);  // expect: inflight-host-buffer
}
