int fetch(const int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, s);
    cudaError_t status;
    do {
        status = cudaStreamQuery(s);
    } while (status == cudaErrorNotReady);
    return h[0];
}
