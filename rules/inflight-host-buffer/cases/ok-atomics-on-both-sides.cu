// The host and the kernel update the counters atomically, and a compare-and-swap loop reads before it swaps.
__global__ void raise(int* peak) { atomicMax_system(peak, threadIdx.x); }

static void raiseOnHost(int* peak, int value) {
    int seen;
    do {
        seen = peak[0];
    } while (seen < value && __sync_val_compare_and_swap(&peak[0], seen, value) != seen);
}

int peakOfBoth() {
    int* peak;
    cudaMallocManaged(&peak, sizeof(int));
    raise<<<1, 32>>>(peak);
    raiseOnHost(peak, 7);
    cudaDeviceSynchronize();
    return *peak;
}
