#include <cuda_runtime.h>

struct Params { int* counts; int rank; };
__global__ void tally(Params p) { atomicAdd(&p.counts[p.rank], 1); }
int main() {
    Params p;
    cudaMallocManaged(&p.counts, 16);
    for (int d = 0; d < 4; ++d) {
        cudaSetDevice(d);
        p.rank = d;
        tally<<<8, 64>>>(p);
    }
    for (int d = 0; d < 4; ++d) { cudaSetDevice(d); cudaDeviceSynchronize(); }
}
