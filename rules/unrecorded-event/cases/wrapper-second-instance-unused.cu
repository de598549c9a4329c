__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

class Fence {
    cudaEvent_t e_;
public:
    Fence() { cudaEventCreate(&e_); }
    ~Fence() { cudaEventDestroy(e_); }
    void record(cudaStream_t s) { cudaEventRecord(e_, s); }
    void hold(cudaStream_t s) { cudaStreamWaitEvent(s, e_, 0); }
};
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    Fence first, second;
    produce<<<1, 1, 0, a>>>(v);
    first.record(a);
    second.hold(b);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
