__constant__ float phase;
__global__ void rotate(float* v) { v[threadIdx.x] += phase; }

int main() {
    float *v, p = 1, q = 2;
    cudaMalloc(&v, 128 * sizeof(float));
    cudaStream_t a, b;
    cudaEvent_t used;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaEventCreate(&used);
    cudaMemcpyToSymbolAsync(phase, &p, sizeof p, 0, cudaMemcpyHostToDevice, a);
    rotate<<<1, 64, 0, a>>>(v);
    cudaEventRecord(used, a);
    cudaStreamWaitEvent(b, used);
    cudaMemcpyToSymbolAsync(phase, &q, sizeof q, 0, cudaMemcpyHostToDevice, b);
    rotate<<<1, 64, 0, b>>>(v + 64);
}
