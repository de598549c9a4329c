void send(int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    h[0] = 1;
    cudaMemcpyAsync(d, h, 256, cudaMemcpyHostToDevice, s);
    int* old = h;
    cudaMallocHost(&h, 256);
    h[0] = 2;
    cudaMemcpyAsync(d + 64, h, 256, cudaMemcpyHostToDevice, s);
    cudaFreeHost(old);
    cudaFreeHost(h);
}
