static cudaEvent_t done;
void initB() { cudaEventCreate(&done); }
void runB(int* v, cudaStream_t s) {
    cudaMemsetAsync(v, 0, 4, s);
    cudaEventSynchronize(done);  // expect: unrecorded-event
}
