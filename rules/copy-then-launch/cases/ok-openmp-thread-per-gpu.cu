#include <omp.h>
#include <cuda_runtime.h>

__constant__ int c_offset;
__global__ void fill(int* p) { p[threadIdx.x] = c_offset; }
struct Rank { int* data; cudaStream_t s; };
static void step(Rank& r, int off) {
    cudaMemcpyToSymbolAsync(c_offset, &off, 4, 0, cudaMemcpyHostToDevice, r.s);
    fill<<<1, 32, 0, r.s>>>(r.data);
}
int main() {
    int n;
    cudaGetDeviceCount(&n);
#pragma omp parallel num_threads(n)
    {
        int id = omp_get_thread_num();
        cudaSetDevice(id);
        Rank r;
        cudaMalloc(&r.data, 128);
        cudaStreamCreate(&r.s);
        step(r, id * 32);
        cudaStreamSynchronize(r.s);
    }
}
