__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

static cudaEvent_t eventAt(int i) {
    static cudaEvent_t pool[16];
    if (!pool[i]) cudaEventCreate(&pool[i]);
    return pool[i];
}
void run(int* v, int* out, cudaStream_t* lanes, int n, cudaStream_t b) {
    for (int i = 0; i < n; ++i) produce<<<1, 1, 0, lanes[i]>>>(v + i);
    for (int i = 0; i < n; ++i) cudaEventRecord(eventAt(i), lanes[i]);
    for (int j = 0; j < n; ++j) cudaStreamWaitEvent(b, eventAt(j), 0);
    consume<<<1, 1, 0, b>>>(v, out);
}
