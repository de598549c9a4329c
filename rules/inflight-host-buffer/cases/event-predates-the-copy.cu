int fetch(const int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    cudaEvent_t e;
    cudaEventCreate(&e);
    cudaEventRecord(e, s);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, s);
    cudaEventSynchronize(e);  // allow: unrecorded-event
    return h[0];  // expect: inflight-host-buffer
}
