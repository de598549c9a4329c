__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* out, cudaStream_t a, cudaStream_t b) {
    int *v, *other;
    cudaMalloc(&v, 4);
    cudaMalloc(&other, 4);
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    cudaEventRecord(e, a);
    produce<<<1, 1, 0, a>>>(other);
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
