__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

static int stage(int* v, cudaStream_t a, cudaEvent_t e) {
    produce<<<1, 1, 0, a>>>(v);
    if (cudaGetLastError() != cudaSuccess) return -1;
    cudaEventRecord(e, a);
    return 0;
}
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    if (stage(v, a, e) < 0) return;
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
