__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, cudaStream_t a, cudaStream_t b, int* w, cudaStream_t c) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    cudaEventRecord(e, a);
    produce<<<1, 1, 0, c>>>(w);
    cudaEventRecord(e, c);
    cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
    consume<<<1, 1, 0, b>>>(w, out + 1);
}
