__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

struct RecordOnExit {
    cudaEvent_t e;
    cudaStream_t s;
    RecordOnExit(cudaEvent_t event, cudaStream_t stream) : e(event), s(stream) {}
    ~RecordOnExit() { cudaEventRecord(e, s); }
};
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    RecordOnExit guard(e, a);
    produce<<<1, 1, 0, a>>>(v);
    cudaStreamWaitEvent(b, e, 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
