// Every wrapper chooses its backend by one macro, so the build that pins the memory also waits.
__global__ void tally(int* bins) { atomicAdd(&bins[threadIdx.x], 1); }

static int* hostInts(int n) {
    int* memory = nullptr;
#if defined(WITH_CUDA)
    cudaMallocHost(&memory, n * sizeof(int));
#endif
    return memory;
}

static void finish() {
#if defined(WITH_CUDA)
    cudaDeviceSynchronize();
#endif
}

int firstBin() {
    int* bins = hostInts(32);
    tally<<<1, 32>>>(bins);
    finish();
    return bins[0];
}
