// One thread, one stream.
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
static float* work;
static void mirror(const float* in, float* out) {
    stage<<<1, 256>>>(in, work);
    finish<<<1, 256>>>(work, out);
}
int main() {
    float *a, *b;
    cudaMalloc(&work, 1024);
    cudaMalloc(&a, 1024);
    cudaMalloc(&b, 1024);
    mirror(a, b);
    mirror(b, a);
}
