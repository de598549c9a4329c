int fetch(const int* d, const int* flag) {
    cudaStream_t s;
    cudaStreamCreate(&s);
    int* h;
    cudaMallocHost(&h, 256);
    int status;
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, s);
    cudaMemcpy(&status, flag, 4, cudaMemcpyDeviceToHost);
    return status + h[0];
}
