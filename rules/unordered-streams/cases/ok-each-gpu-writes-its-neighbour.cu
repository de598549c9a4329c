// `(gpu + 1) % gpus` names each buffer once.
#include <cuda_runtime.h>

void exchange(float** grids, const float* halo, int gpus) {
    cudaStream_t streams[8];
    for (int gpu = 0; gpu < gpus; ++gpu) cudaStreamCreate(&streams[gpu]);
    for (int gpu = 0; gpu < gpus; ++gpu) {
        const int next = (gpu + 1) % gpus;
        cudaMemcpyAsync(grids[next], halo, 64, cudaMemcpyDeviceToDevice, streams[gpu]);
    }
}
