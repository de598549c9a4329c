void send(int* d, int n, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    for (int i = 0; i < n; ++i) {
        h[0] = i;  // expect: inflight-host-buffer
        cudaMemcpyAsync(d + i, h, 4, cudaMemcpyHostToDevice, s);
        if (i % 8) continue;
        cudaStreamSynchronize(s);
    }
    cudaFreeHost(h);
}
