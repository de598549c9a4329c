void send(int* d, int n, cudaStream_t s) {
    int* h[2];
    for (int i = 0; i < 2; ++i) cudaMallocHost(&h[i], 4);
    for (int i = 0; i < n; ++i) {
        h[i & 1][0] = i;  // expect: inflight-host-buffer
        cudaMemcpyAsync(d + i, h[i & 1], 4, cudaMemcpyHostToDevice, s);
    }
    cudaStreamSynchronize(s);
}
