__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

#define GPU(name) cuda##name
#define RECORD(e, q) GPU(EventRecord)(e, q)
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    RECORD(e, a);
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
