static void download(int* h, const int* d, cudaStream_t s, bool wait = false) {
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, s);
    if (wait) cudaStreamSynchronize(s);
}
int fetch(const int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    download(h, d, s);
    return h[1];  // expect: inflight-host-buffer
}
