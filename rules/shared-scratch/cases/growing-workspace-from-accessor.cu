// Growing the workspace is no write. Every caller then stages through it.
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
static void* workspace(size_t bytes) {
    static void* block = nullptr;
    static size_t capacity = 0;
    if (bytes > capacity) {
        cudaFree(block);
        cudaMalloc(&block, bytes);
        capacity = bytes;
    }
    return block;
}
void mirror(const float* in, float* out, cudaStream_t stream) {
    float* work = static_cast<float*>(workspace(256 * sizeof(float)));
    stage<<<1, 256, 0, stream>>>(in, work);  // expect: shared-scratch
    finish<<<1, 256, 0, stream>>>(work, out);
}
