// The streams are blocking, although the array that holds them comes from malloc.
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

void render(int count) {
    cudaStream_t* streams = (cudaStream_t*)malloc(count * sizeof(cudaStream_t));
    for (int i = 0; i < count; ++i) cudaStreamCreate(&streams[i]);
    float* image;
    cudaMalloc(&image, 1024);
    cudaMemset(image, 0, 1024);
    scale<<<1, 256, 0, streams[0]>>>(image, 2.0f);
    cudaDeviceSynchronize();
}
