__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, cudaStream_t a, cudaStream_t b, const int* host) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    if (host) {
        cudaMemcpyAsync(v, host, sizeof(int), cudaMemcpyHostToDevice, a);
        cudaEventRecord(e, a);
    }
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
