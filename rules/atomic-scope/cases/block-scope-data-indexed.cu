#define KERNEL static __global__

KERNEL void histogram(const unsigned char* px, int n, int* bins) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int* bin = bins + px[i];
        atomicAdd_block(bin, 1);  // expect: atomic-scope
    }
}

void countPixels(const unsigned char* px, int n, int* bins) { histogram<<<64, 256>>>(px, n, bins); }
