__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

namespace gpu { namespace detail {
inline void after(cudaStream_t s, cudaEvent_t e) { cudaStreamWaitEvent(s, e, 0); }
} }
namespace gd = gpu::detail;
void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    produce<<<1, 1, 0, a>>>(v);
    gd::after(b, e);  // expect: unrecorded-event
    consume<<<1, 1, 0, b>>>(v, out);
}
