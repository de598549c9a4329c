__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

static cudaEvent_t makeEvent() {
    cudaEvent_t e;
    cudaEventCreate(&e);
    return e;
}
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    auto ready = makeEvent();
    const auto& gate = ready;
    produce<<<1, 1, 0, a>>>(v);
    cudaStreamWaitEvent(b, gate, 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
