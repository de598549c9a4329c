// A call gives each GPU its own range of one managed buffer.
#include <cuda_runtime.h>

struct Range { int first, count; };

Range rangeOf(int gpu) {
    Range range = {gpu * 256, 256};
    return range;
}

void clear(float* forces, int gpus) {
    for (int gpu = 0; gpu < gpus; ++gpu) {
        cudaSetDevice(gpu);
        Range range = rangeOf(gpu);
        cudaMemsetAsync(forces + range.first, 0, range.count * sizeof(float));
    }
    cudaSetDevice(0);
}
