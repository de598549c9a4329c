__constant__ float phase;
__global__ void rotate(float* v) { v[threadIdx.x] += phase; }

int main() {
    float *v, p = 1, q = 2;
    cudaMalloc(&v, 128 * sizeof(float));
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaMemcpyToSymbolAsync(phase, &p, sizeof p, 0, cudaMemcpyHostToDevice, a);
    rotate<<<1, 64, 0, a>>>(v);
    cudaMemcpyToSymbolAsync(phase, &q, sizeof q, 0, cudaMemcpyHostToDevice, b);  // expect: copy-then-launch
    rotate<<<1, 64, 0, b>>>(v + 64);
    cudaDeviceSynchronize();
}
