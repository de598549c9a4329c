// The two writes race, and then the second stream waits and overwrites all of it before any read.
#include <cuda_runtime.h>


void load(float* data, const float* first, const float* second) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaMemsetAsync(data, 0, 1024, a);
    cudaMemcpyAsync(data, first, 1024, cudaMemcpyHostToDevice, b);  // note: unordered-streams
    cudaStreamSynchronize(a);
    cudaMemcpyAsync(data, second, 1024, cudaMemcpyHostToDevice, b);
    cudaStreamSynchronize(b);
}
