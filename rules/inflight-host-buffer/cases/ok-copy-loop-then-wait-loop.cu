struct Plan { int *h, *d; cudaStream_t s; };
int gather(Plan* p, int n) {
    for (int i = 0; i < n; ++i) cudaMallocHost(&p[i].h, 4);
    for (int i = 0; i < n; ++i) cudaMemcpyAsync(p[i].h, p[i].d, 4, cudaMemcpyDeviceToHost, p[i].s);
    int sum = 0;
    for (int i = 0; i < n; ++i) {
        cudaStreamSynchronize(p[i].s);
        sum += *p[i].h;
    }
    return sum;
}
