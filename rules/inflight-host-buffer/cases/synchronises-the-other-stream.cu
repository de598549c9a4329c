int fetch(const int* d) {
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    int* h;
    cudaMallocHost(&h, 256);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, a);
    cudaStreamSynchronize(b);
    return h[0];  // expect: inflight-host-buffer
}
