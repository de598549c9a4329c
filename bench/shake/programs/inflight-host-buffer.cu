// A pinned staging buffer is refilled with no wait for its upload.
#include "common.h"

int main() {
    int *staging, *rows;
    if (cudaMallocHost(&staging, kValues * sizeof(int)) != cudaSuccess) return 2;
    cudaMalloc(&rows, kRounds * kValues * sizeof(int));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    for (int round = 0; round < kRounds; ++round) {
        for (int i = 0; i < kValues; ++i) staging[i] = round + 1;
        int* row = rows + round * kValues;
        cudaMemcpyAsync(row, staging, kValues * sizeof(int), cudaMemcpyHostToDevice, stream);
        otherWork();
    }
    static int results[kRounds * kValues];
    cudaMemcpy(results, rows, sizeof(results), cudaMemcpyDeviceToHost);
    for (int round = 0; round < kRounds; ++round) {
        if (isWrong(round, results[round * kValues], round + 1)) return 1;
    }
}
