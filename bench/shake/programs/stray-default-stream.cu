// The download is left on the default stream, and the kernel is on a non-blocking one.
#include "common.h"

__global__ void fill(int* out, int value) { out[threadIdx.x] = value; }

int main() {
    int* values;
    cudaMalloc(&values, kValues * sizeof(int));
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (int round = 0; round < kRounds; ++round) {
        fill<<<1, kValues, 0, stream>>>(values, round + 1);
        otherWork();
        int results[kValues] = {};
        cudaMemcpy(results, values, sizeof(results), cudaMemcpyDeviceToHost);
        if (isWrong(round, results[0], round + 1)) return 1;
    }
}
