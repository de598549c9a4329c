__constant__ int step;
__global__ void advance(int* v) { v[threadIdx.x] += step; }

int main() {
    int* v;
    cudaMalloc(&v, 4 * 64 * sizeof(int));
    cudaStream_t lanes[4];
    for (int i = 0; i < 4; ++i) cudaStreamCreateWithFlags(&lanes[i], cudaStreamNonBlocking);
    for (int i = 0; i < 4; ++i) {
        cudaMemcpyToSymbol(step, &i, sizeof i);  // expect: copy-then-launch
        advance<<<1, 64, 0, lanes[i]>>>(v + i * 64);
    }
    cudaDeviceSynchronize();
}
