template <bool Wait> static void download(int* h, const int* d, cudaStream_t s) {
    cudaMemcpyAsync(h, d, 256, cudaMemcpyDeviceToHost, s);
    if constexpr (Wait) cudaStreamSynchronize(s);
}
int fetch(const int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    download<true>(h, d, s);
    return h[1];
}
