extern cudaEvent_t done;
void fill(int* v, cudaStream_t s) {
    cudaMemsetAsync(v, 0, 4, s);
    cudaEventRecord(done, s);
}
