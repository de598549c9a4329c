// The blocking copy from the symbol waits for the default stream only.
#include <cuda_runtime.h>

__device__ int found;
__global__ void search(const int* values) { if (values[threadIdx.x] == 7) found = 1; }

int main() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    int *values, result;
    cudaMalloc(&values, 1024);
    search<<<1, 256, 0, stream>>>(values);
    cudaMemcpyFromSymbol(&result, found, sizeof result);  // expect: stray-default-stream
    return result;
}
