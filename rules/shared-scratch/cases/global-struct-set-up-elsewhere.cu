// One entry allocates the buffer, and another stages through it.
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
static struct { float* work; int rows; } state;
void setUp() { cudaMalloc((void**)&state.work, 1024); }
void mirror(const float* in, float* out, cudaStream_t stream) {
    stage<<<1, 256, 0, stream>>>(in, state.work);  // expect: shared-scratch
    finish<<<1, 256, 0, stream>>>(state.work, out);
}
