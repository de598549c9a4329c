// One buffer for each GPU is still one for all the callers on that GPU.
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
static float* blocks[16];
void mirror(const float* in, float* out, cudaStream_t stream) {
    int device;
    cudaGetDevice(&device);
    if (!blocks[device]) cudaMalloc(&blocks[device], 1024);
    stage<<<1, 256, 0, stream>>>(in, blocks[device]);  // expect: shared-scratch
    finish<<<1, 256, 0, stream>>>(blocks[device], out);
}
