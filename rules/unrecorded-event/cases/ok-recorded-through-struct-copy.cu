__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

struct Edge { cudaEvent_t event; cudaStream_t from; };
static void fire(Edge edge) { cudaEventRecord(edge.event, edge.from); }
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    Edge edge = {e, a};
    produce<<<1, 1, 0, a>>>(v);
    fire(edge);
    cudaStreamWaitEvent(b, e, 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
