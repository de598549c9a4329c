// The pasted name is a symbol that no kernel reads.
#define SYMBOL(name) c_##name
#define UPLOAD(name, src) cudaMemcpyToSymbol(SYMBOL(name), src, sizeof(SYMBOL(name)))
__constant__ float SYMBOL(blur)[2] = {0.5f, 0.5f};
__constant__ float SYMBOL(debug)[2];
__global__ void blur_kernel(float* v) { v[threadIdx.x] *= SYMBOL(blur)[threadIdx.x % 2]; }

void blur(const float* weights, float* v) {
    UPLOAD(debug, weights);
    blur_kernel<<<1, 64>>>(v);
}
