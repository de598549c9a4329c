__global__ void accumulate(int* v) { *v += 1; }

void step(int* v, cudaStream_t s) {
    static cudaEvent_t previous = nullptr;
    if (!previous) cudaEventCreate(&previous);
    cudaStreamWaitEvent(s, previous, 0);
    accumulate<<<1, 1, 0, s>>>(v);
    cudaEventRecord(previous, s);
}
