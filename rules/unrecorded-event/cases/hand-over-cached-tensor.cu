__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

struct Tensor {
    int* data;
    cudaEvent_t ready;
    Tensor() { cudaMalloc(&data, 4); cudaEventCreate(&ready); }
    cudaEvent_t event() const { return ready; }
};
void infer(Tensor& t, const int* host, int* out, cudaStream_t a, cudaStream_t b) {
    if (host != nullptr) {
        cudaMemcpyAsync(t.data, host, 4, cudaMemcpyHostToDevice, a);
        cudaEventRecord(t.ready, a);
    }
    cudaStreamWaitEvent(b, t.event(), 0);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(t.data, out);
}
