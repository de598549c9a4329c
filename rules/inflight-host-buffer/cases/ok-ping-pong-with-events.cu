struct Slot { int* h; cudaEvent_t sent; };
void send(int* d, int n, cudaStream_t s) {
    Slot slots[2];
    for (auto& x : slots) { cudaMallocHost(&x.h, 4); cudaEventCreate(&x.sent); }
    for (int i = 0; i < n; ++i) {
        Slot& x = slots[i % 2];
        cudaEventSynchronize(x.sent);
        *x.h = i;
        cudaMemcpyAsync(d + i, x.h, 4, cudaMemcpyHostToDevice, s);
        cudaEventRecord(x.sent, s);
    }
}
