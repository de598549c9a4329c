__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
    int *gpuTotal, *cpuTotal;
    cudaMallocManaged(&gpuTotal, sizeof(int));
    cudaMallocManaged(&cpuTotal, sizeof(int));
    count<<<8, 64>>>(gpuTotal);
    for (int i = 0; i < 100; ++i) __atomic_fetch_add(cpuTotal, 1, __ATOMIC_RELAXED);
    cudaDeviceSynchronize();
}
