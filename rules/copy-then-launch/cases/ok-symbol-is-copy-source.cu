__device__ float defaults[4] = {1, 2, 3, 4};
__global__ void blend(float* v) { v[threadIdx.x] += defaults[threadIdx.x]; }

void resetAndBlend(float* v, cudaStream_t s) {
    void* slot;
    cudaGetSymbolAddress(&slot, defaults);
    cudaMemcpyAsync(v, slot, sizeof defaults, cudaMemcpyDeviceToDevice, s);
    blend<<<1, 4, 0, s>>>(v);
}
