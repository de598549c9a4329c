// A stream is given to the API by conversion, and waited for by a method. Taking an element's address reads nothing.
#include <cuda_runtime.h>

struct Fence {};
class Stream {
    cudaStream_t handle;
public:
    Stream() { cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking); }
    operator cudaStream_t() const { return handle; }
    void settle() { cudaStreamSynchronize(handle); }
    Stream& operator<<(Fence) { cudaStreamSynchronize(handle); return *this; }
};
class Pinned {
    float* items;
public:
    Pinned() { cudaMallocHost(&items, 32); }
    float& operator[](int i) { return items[i]; }
    float& at(int i) { return items[i]; }
};

float halves(const float* d) {
    Stream s;
    Pinned h;
    cudaMemcpyAsync(&h[0], d, 32, cudaMemcpyDeviceToHost, s);
    cudaMemcpyAsync(&h.at(0), d, 16, cudaMemcpyDeviceToHost, s);
    s.settle();
    return h[0];
}

float piped(const float* d) {
    Stream s;
    Pinned h;
    cudaMemcpyAsync(&h[0], d, 32, cudaMemcpyDeviceToHost, s);
    s << Fence{};
    return h[0];
}
