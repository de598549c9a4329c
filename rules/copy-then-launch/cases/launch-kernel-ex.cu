__constant__ int shiftBy;
__global__ void shift(int* v) { v[threadIdx.x] <<= shiftBy; }

void shiftAll(int n, int* v, cudaStream_t s) {
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(1);
    config.blockDim = dim3(64);
    config.stream = s;
    cudaMemcpyToSymbolAsync(shiftBy, &n, sizeof n, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    cudaLaunchKernelEx(&config, shift, v);
}
