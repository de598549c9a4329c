__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, cudaStream_t a, cudaStream_t b, int n) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    for (int i = 0; i < n; ++i, ++v) {
        produce<<<1, 1, 0, a>>>(v);
        if (i == 0) cudaEventRecord(e, a);
        cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
        consume<<<1, 1, 0, b>>>(v, out);
    }
}
