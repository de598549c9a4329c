__global__ void produce(int* pending) { atomicAdd(pending, 1); }  // expect: atomic-scope

int main() {
    int *host, *device;
    cudaHostAlloc(&host, sizeof(int), cudaHostAllocMapped);
    cudaHostGetDevicePointer(&device, host, 0);
    *host = 0;
    produce<<<64, 64>>>(device);
    for (int i = 0; i < 4096; ++i) __sync_fetch_and_sub(host, 1);
    cudaDeviceSynchronize();
}
