#include <cuda_runtime.h>

__constant__ int c_pass;
__global__ void relax(int* p) { *p += c_pass; }
struct Streams { cudaStream_t local, nonLocal; };
static Streams makeStreams() {
    Streams s;
    cudaStreamCreate(&s.local);
    s.nonLocal = s.local;
    return s;
}
static void pass(int n, int* p, cudaStream_t s) {
    cudaMemcpyToSymbolAsync(c_pass, &n, 4, 0, cudaMemcpyHostToDevice, s);
    relax<<<1, 1, 0, s>>>(p);
}
int main() {
    int* p;
    cudaMalloc(&p, 8);
    Streams s = makeStreams();
    pass(1, p, s.local);
    pass(2, p + 1, s.nonLocal);
    cudaDeviceSynchronize();
}
