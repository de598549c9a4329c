int fetch(const int* d, size_t pitch, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    auto corner = [&] { return h[0] + h[63]; };
    cudaMemcpy2DAsync(h, 32, d, pitch, 32, 8, cudaMemcpyDeviceToHost, s);
    int sum = corner();  // expect: inflight-host-buffer
    cudaFreeHost(h);
    return sum;
}
