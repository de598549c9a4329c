#include <vector>
#include <cuda_runtime.h>

template <class T> struct HostAlloc {
    using value_type = T;
    HostAlloc() = default;
    template <class U> HostAlloc(const HostAlloc<U>&) {}
    T* allocate(size_t n) { void* p; cudaMallocHost(&p, n * sizeof(T)); return (T*)p; }
    void deallocate(T* p, size_t) { cudaFreeHost(p); }
    bool operator==(const HostAlloc&) const { return true; }
    bool operator!=(const HostAlloc&) const { return false; }
};
template <class T> using HostVector = std::vector<T, HostAlloc<T>>;
enum class Call { Sync, Async };
template <class V> static void fetch(V* v, const float* d, cudaStream_t s, Call c) {
    cudaMemcpyAsync(v->data(), d, v->size() * 4, cudaMemcpyDeviceToHost, s);
    if (c == Call::Sync) cudaStreamSynchronize(s);
}
float energy(const float* d, cudaStream_t s) {
    HostVector<float> terms(16);
    fetch(&terms, d, s, Call::Async);
    float sum = 0;
    for (float t : terms) sum += t;  // expect: inflight-host-buffer
    return sum;
}
