#include <utility>
#include <stdio.h>
#include <cuda_runtime.h>

struct Lane { char* h; cudaStream_t s; };
void stream_file(FILE* f, char* d, int chunks) {
    Lane a, b;
    for (Lane* l : {&a, &b}) { cudaMallocHost(&l->h, 4096); cudaStreamCreate(&l->s); }
    for (int c = 0; c < chunks; ++c) {
        fread(a.h, 1, 4096, f);
        cudaMemcpyAsync(d + c * 4096, a.h, 4096, cudaMemcpyHostToDevice, a.s);
        cudaStreamSynchronize(b.s);
        std::swap(a, b);
    }
    cudaDeviceSynchronize();
    cudaFreeHost(a.h);
    cudaFreeHost(b.h);
}
