__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    cudaStream_t s[2];
    for (int i = 0; i < 2; ++i) {
        cudaSetDevice(0);
        cudaStreamCreate(&s[i]);
        count<<<8, 64, 0, s[i]>>>(total);
    }
    cudaDeviceSynchronize();
}
