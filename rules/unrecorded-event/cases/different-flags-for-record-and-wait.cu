__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

struct Options { bool timing, overlap; };
void run(int* v, int* out, cudaStream_t a, cudaStream_t b, const Options& o) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    if (o.timing) cudaEventRecord(e, a);
    if (o.overlap) cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
    else cudaStreamSynchronize(a);
    consume<<<1, 1, 0, b>>>(v, out);
}
