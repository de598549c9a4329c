#include <cuda_runtime.h>

struct Eager {};
struct Lazy {};
template <class> struct Signal { static void fire(cudaEvent_t, cudaStream_t) {} };
template <> struct Signal<Eager> { static void fire(cudaEvent_t e, cudaStream_t s) { cudaEventRecord(e, s); } };
__global__ void use(int* p) { p[1] = *p; }
template <class P = Eager> static void deep_copy(int* d, const int* src, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    cudaMemcpyAsync(d, src, 4, cudaMemcpyDeviceToDevice, a);
    Signal<P>::fire(e, a);
    cudaStreamWaitEvent(b, e);
    use<<<1, 1, 0, b>>>(d);
}
void mirror(int* d, const int* src, cudaStream_t a, cudaStream_t b) { deep_copy(d, src, a, b); }
