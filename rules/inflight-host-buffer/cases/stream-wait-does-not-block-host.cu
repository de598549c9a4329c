int fetch(const int* d, cudaStream_t a, cudaStream_t b) {
    int* h;
    cudaMallocHost(&h, 256);
    cudaEvent_t e;
    cudaEventCreate(&e);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, a);
    cudaEventRecord(e, a);
    cudaStreamWaitEvent(b, e, 0);
    return h[0];  // expect: inflight-host-buffer
}
