__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

template <class F> static void fenced(cudaEvent_t e, cudaStream_t s, F body) {
    body();
    cudaEventRecord(e, s);
}
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    fenced(e, a, [&] { produce<<<1, 1, 0, a>>>(v); });
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
