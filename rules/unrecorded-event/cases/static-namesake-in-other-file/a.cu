static cudaEvent_t done;
void initA() { cudaEventCreate(&done); }
void runA(int* v, cudaStream_t s) {
    cudaMemsetAsync(v, 0, 4, s);
    cudaEventRecord(done, s);
    cudaEventSynchronize(done);
}
