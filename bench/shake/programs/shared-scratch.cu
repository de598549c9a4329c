// Requests take turns on two streams, and each stages its values in one static buffer.
#include "common.h"

__global__ void prepare(int* out, int value) { out[threadIdx.x] = value; }
__global__ void finish(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

static void serve(int value, int* out, cudaStream_t stream) {
    static int* scratch = nullptr;
    if (!scratch) cudaMalloc(&scratch, kValues * sizeof(int));
    prepare<<<1, kValues, 0, stream>>>(scratch, value);
    finish<<<1, kValues, 0, stream>>>(scratch, out);
}

int main() {
    int* out;
    cudaMalloc(&out, kRounds * kValues * sizeof(int));
    cudaStream_t left, right;
    cudaStreamCreate(&left);
    cudaStreamCreate(&right);
    for (int round = 0; round < kRounds; round += 2) {
        serve(round + 1, out + round * kValues, left);
        otherWork();
        serve(round + 2, out + (round + 1) * kValues, right);
        otherWork();
    }
    static int results[kRounds * kValues];
    cudaMemcpy(results, out, sizeof(results), cudaMemcpyDeviceToHost);
    for (int round = 0; round < kRounds; ++round) {
        if (isWrong(round, results[round * kValues], 2 * (round + 1))) return 1;
    }
}
