void upload(int* d, const int* h, cudaStream_t s);
void reset(int* h);
void run(int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    reset(h);
    upload(d, h, s);
    reset(h);  // expect: inflight-host-buffer
    cudaFreeHost(h);
}
