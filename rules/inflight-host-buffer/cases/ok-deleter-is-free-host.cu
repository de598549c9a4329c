#include <memory>
#include <cuda_runtime.h>

struct HostFree { void operator()(void* p) const { cudaFreeHost(p); } };
template <class T> using Pinned = std::unique_ptr<T[], HostFree>;
template <class T> Pinned<T> makePinned(size_t n) {
    void* p;
    cudaHostAlloc(&p, n * sizeof(T), cudaHostAllocDefault);
    return Pinned<T>(static_cast<T*>(p));
}
bool upload(int* d, int n, cudaStream_t s) {
    auto h = makePinned<int>(n);
    for (int i = 0; i < n; ++i) h[i] = i;
    if (cudaMemcpyAsync(d, h.get(), n * 4, cudaMemcpyHostToDevice, s) != cudaSuccess) return false;
    h.reset();
    return true;
}
