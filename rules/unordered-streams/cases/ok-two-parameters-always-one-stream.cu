// The only caller passes one stream twice.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

static void stages(float* data, cudaStream_t first, cudaStream_t second) {
    fill<<<1, 256, 0, first>>>(data, 1.0f);
    scale<<<1, 256, 0, second>>>(data, 2.0f);
}

void run(float* data, cudaStream_t stream) { stages(data, stream, stream); }
