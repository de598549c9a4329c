// One stream produces what another consumes, with no event between them.
#include "common.h"

__global__ void produce(int* out, int value) { out[threadIdx.x] = value; }
__global__ void consume(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

int main() {
    int *middle, *out;
    cudaMalloc(&middle, kValues * sizeof(int));
    cudaMalloc(&out, kValues * sizeof(int));
    cudaStream_t producer, consumer;
    cudaStreamCreate(&producer);
    cudaStreamCreate(&consumer);
    for (int round = 0; round < kRounds; ++round) {
        produce<<<1, kValues, 0, producer>>>(middle, round + 1);
        otherWork();
        consume<<<1, kValues, 0, consumer>>>(middle, out);
        int results[kValues] = {};
        cudaMemcpy(results, out, sizeof(results), cudaMemcpyDeviceToHost);
        if (isWrong(round, results[0], 2 * (round + 1))) return 1;
    }
}
