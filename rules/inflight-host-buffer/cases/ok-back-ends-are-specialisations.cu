// One instantiation copies and waits with the same back end.
#include <cuda_runtime.h>
#include <sycl/sycl.hpp>

struct Cuda {};
struct Sycl {};
extern cudaStream_t stream;
extern sycl::queue queue;

template <class Device> struct Memory;
template <> struct Memory<Cuda> {
    static void fetch(float* to, const float* from) { cudaMemcpyAsync(to, from, 4, cudaMemcpyDeviceToHost, stream); }
};
template <> struct Memory<Sycl> {
    static void fetch(float* to, const float* from) { queue.memcpy(to, from, 4); }
};
template <class Device> struct Runtime;
template <> struct Runtime<Cuda> {
    static void finish() { cudaStreamSynchronize(stream); }
};
template <> struct Runtime<Sycl> {
    static void finish() { queue.wait(); }
};

template <class Device> float first(const float* data) {
    float* host;
    cudaMallocHost(&host, 4);
    Memory<Device>::fetch(host, data);
    Runtime<Device>::finish();
    return host[0];
}
