// The factory builds its smart pointer from braces.
#include <memory>
#include <algorithm>
template <class T> std::shared_ptr<T[]> pinned(size_t n) { T* p; cudaMallocHost(&p, n * sizeof(T)); return {p, [](T* q) { cudaFreeHost(q); }}; }
void twice(int* a, int* b, int n, cudaStream_t s) {
    auto h = pinned<int>(n);
    std::fill_n(h.get(), n, 1);
    cudaMemcpyAsync(a, h.get(), n * 4, cudaMemcpyHostToDevice, s);
    std::fill_n(h.get(), n, 2);  // expect: inflight-host-buffer
    cudaMemcpyAsync(b, h.get(), n * 4, cudaMemcpyHostToDevice, s);
}
