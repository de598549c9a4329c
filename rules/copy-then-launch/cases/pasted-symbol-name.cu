#define SYMBOL(name) c_##name
#define UPLOAD(name, src) cudaMemcpyToSymbol(SYMBOL(name), src, sizeof(SYMBOL(name)))
#define RUN(name, ...) name##_kernel<<<1, 64>>>(__VA_ARGS__)
__constant__ float SYMBOL(blur)[5];
__global__ void blur_kernel(float* v) { v[threadIdx.x] *= c_blur[threadIdx.x % 5]; }

void blur(const float* weights, float* v) {
    UPLOAD(blur, weights);  // expect: copy-then-launch
    RUN(blur, v);
}
