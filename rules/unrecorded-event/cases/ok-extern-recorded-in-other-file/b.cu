cudaEvent_t done;
void fill(int* v, cudaStream_t s);
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEventCreate(&done);
    fill(v, a);
    cudaStreamWaitEvent(b, done, 0);
    cudaMemcpyAsync(out, v, 4, cudaMemcpyDeviceToDevice, b);
}
