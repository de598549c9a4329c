// Each launch is told its rank, and works on its own part of the managed buffer.
#include <cuda_runtime.h>

struct Team { int rank, size; };
__global__ void relax(float* field, Team team) { field[threadIdx.x * team.size + team.rank] *= 0.5f; }

void solve(float* field, int gpus) {
    cudaStream_t streams[8];
    for (int i = 0; i < gpus; ++i) cudaStreamCreate(&streams[i]);
    Team team = {0, gpus};
    for (int i = 0; i < gpus; ++i) {
        relax<<<1, 256, 0, streams[i]>>>(field, team);
        team.rank++;
    }
    cudaDeviceSynchronize();
}
