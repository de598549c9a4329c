void clearBins(int* bins);

__global__ void count(int* bins) { bins[threadIdx.x] += 1; }

void tally(int* bins) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    clearBins(bins);
    count<<<1, 64, 0, stream>>>(bins);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
}
