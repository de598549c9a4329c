// Both launches switch the write off, so they only read the shared buffer.
__global__ void k(float* x, float* y, bool write) { float v = x[threadIdx.x]; if (write) x[threadIdx.x] = 0; y[threadIdx.x] = v; }
void go(float* x, float* y, float* z) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); k<<<1, 64, 0, a>>>(x, y, false); k<<<1, 64, 0, b>>>(x, z, false); cudaDeviceSynchronize(); }
