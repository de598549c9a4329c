// Always zero, and no kernel writes it.
__device__ float padding[16];
__global__ void pad(float* v) { v[threadIdx.x] = padding[threadIdx.x & 15]; }

void padAll(float* v, cudaStream_t s) {
    void* slot;
    cudaGetSymbolAddress(&slot, padding);
    cudaMemsetAsync(slot, 0, sizeof padding, s);
    pad<<<1, 64, 0, s>>>(v);
}
