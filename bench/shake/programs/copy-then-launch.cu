// Requests take turns on two streams, and each stages its gain in one constant.
#include "common.h"

__constant__ int gain[1];

__global__ void amplify(int* out) { out[threadIdx.x] = 2 * gain[0]; }

static void serve(const int* requested, int* out, cudaStream_t stream) {
    cudaMemcpyToSymbolAsync(gain, requested, sizeof(gain), 0, cudaMemcpyHostToDevice, stream);
    amplify<<<1, kValues, 0, stream>>>(out);
}

int main() {
    int* out;
    cudaMalloc(&out, kRounds * kValues * sizeof(int));
    cudaStream_t left, right;
    cudaStreamCreate(&left);
    cudaStreamCreate(&right);
    int gains[kRounds];
    for (int round = 0; round < kRounds; ++round) gains[round] = round + 1;
    for (int round = 0; round < kRounds; round += 2) {
        serve(&gains[round], out + round * kValues, left);
        otherWork();
        serve(&gains[round + 1], out + (round + 1) * kValues, right);
        otherWork();
    }
    static int results[kRounds * kValues];
    cudaMemcpy(results, out, sizeof(results), cudaMemcpyDeviceToHost);
    for (int round = 0; round < kRounds; ++round) {
        if (isWrong(round, results[round * kValues], 2 * gains[round])) return 1;
    }
}
