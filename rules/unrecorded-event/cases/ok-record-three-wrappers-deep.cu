__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

static void raw(cudaEvent_t e, cudaStream_t s) { cudaEventRecord(e, s); }
static void checked(cudaStream_t s, const cudaEvent_t* e) { raw(*e, s); }
template <class E> void publish(E& e, cudaStream_t s) { checked(s, &e); }
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    publish(e, a);
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
