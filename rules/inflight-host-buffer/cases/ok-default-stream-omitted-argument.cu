int fetch(const int* d) {
    int* h;
    cudaMallocHost(&h, 256);
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost);
    cudaStreamSynchronize(nullptr);
    int value = h[0];
    cudaFreeHost(h);
    return value;
}
