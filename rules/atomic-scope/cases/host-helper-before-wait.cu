struct Stats { unsigned flags; };
__global__ void mark(Stats* s) { atomicOr(&s->flags, 1u << (threadIdx.x & 15)); }  // expect: atomic-scope
static void markOnHost(Stats* s) { __atomic_fetch_or(&s->flags, 1u << 20, __ATOMIC_SEQ_CST); }

int main() {
    Stats* s;
    cudaMallocManaged(&s, sizeof *s);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    mark<<<8, 64, 0, stream>>>(s);
    markOnHost(s);
    cudaStreamSynchronize(stream);
}
