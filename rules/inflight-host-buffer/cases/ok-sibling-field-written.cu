struct Batch { int* data; int sent; };

void send(Batch* b, int* d, cudaStream_t s) {
    cudaMallocHost(&b->data, 256);
    b->data[0] = 1;
    cudaMemcpyAsync(d, b->data, 256, cudaMemcpyHostToDevice, s);
    b->sent += 1;
    cudaDeviceSynchronize();
    b->data[0] = 2;
}
