__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void transmit(const int* device);
void run(int* v, cudaStream_t a) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    while (cudaEventQuery(e) == cudaErrorNotReady) {}  // expect: unrecorded-event
    transmit(v);
}
