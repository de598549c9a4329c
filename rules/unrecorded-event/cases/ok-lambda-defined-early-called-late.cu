__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    auto signal = [=](cudaStream_t s) { cudaEventRecord(e, s); };
    produce<<<1, 1, 0, a>>>(v);
    signal(a);
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
