#include <cuda_runtime.h>

__global__ void relax(float* norm, bool measures) { if (measures) atomicAdd(norm, 1); }

void step(float* norm, bool measures) {
    cudaStream_t edge, bulk;
    cudaStreamCreate(&edge);
    cudaStreamCreate(&bulk);
    relax<<<1, 1, 0, edge>>>(norm, measures);
    if (measures) cudaStreamSynchronize(edge);
    cudaMemsetAsync(norm, 0, sizeof(float), bulk);  // note: unordered-streams
}
