__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

struct Sync { cudaEvent_t ev_load, ev_store; };
#define MAKE(s, n) cudaEventCreate(&(s).ev_##n)
#define SIGNAL(s, n, q) cudaEventRecord((s).ev_##n, q)
#define AWAIT(s, n, q) cudaStreamWaitEvent(q, (s).ev_##n, 0)
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    Sync s;
    MAKE(s, load);
    MAKE(s, store);
    produce<<<1, 1, 0, a>>>(v);
    SIGNAL(s, store, a);
    AWAIT(s, load, b);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
