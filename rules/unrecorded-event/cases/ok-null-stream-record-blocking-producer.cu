__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, cudaStream_t b) {
    cudaStream_t a;
    cudaStreamCreateWithFlags(&a, cudaStreamDefault);
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);  // expect: unordered-streams
    cudaEventRecord(e, nullptr);
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
