// Only the accessor's object is used, and its constructor allocates the buffer.
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
struct Pool {
    Pool() { cudaMalloc(&work, 1024); }
    float* work;
};
static Pool& pool() {
    static Pool only;
    return only;
}
void mirror(const float* in, float* out, cudaStream_t stream) {
    stage<<<1, 256, 0, stream>>>(in, pool().work);  // expect: shared-scratch
    finish<<<1, 256, 0, stream>>>(pool().work, out);
}
