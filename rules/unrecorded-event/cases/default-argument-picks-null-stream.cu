__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

static void mark(cudaEvent_t e, cudaStream_t s = 0) { cudaEventRecord(e, s); }
void run(int* v, int* out, cudaStream_t b) {
    cudaStream_t a;
    cudaStreamCreateWithPriority(&a, cudaStreamNonBlocking, -1);
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    mark(e);
    cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
