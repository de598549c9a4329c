__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

enum { LOADED, STORED, EVENTS };
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e[EVENTS];
    for (int i = 0; i < EVENTS; ++i) cudaEventCreate(&e[i]);
    produce<<<1, 1, 0, a>>>(v);
    cudaEventRecord(e[STORED], a);
    cudaStreamWaitEvent(b, e[LOADED], 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
