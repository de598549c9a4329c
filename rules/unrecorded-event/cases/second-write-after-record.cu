__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

__global__ void bump(int* v) { *v += 1; }
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    cudaEventRecord(e, a);
    bump<<<1, 1, 0, a>>>(v);
    cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
