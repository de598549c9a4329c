__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

static void stage(int* v, cudaStream_t a, cudaEvent_t e, bool small) {
    produce<<<1, 1, 0, a>>>(v);
    if (small) return;
    cudaEventRecord(e, a);
}
void run(int* v, int* out, cudaStream_t a, cudaStream_t b, bool small) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    stage(v, a, e, small);
    cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
