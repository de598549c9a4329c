#include <vector>

template <class T> struct Locked {
    using value_type = T;
    T* allocate(size_t n) { void* p; cudaMallocHost(&p, n * sizeof(T)); return static_cast<T*>(p); }
    void deallocate(T* p, size_t) { cudaFreeHost(p); }
};
template <class T> using HostVector = std::vector<T, Locked<T>>;
int fetch(const int* d, cudaStream_t s) {
    HostVector<int> v(64);
    cudaMemcpyAsync(v.data(), d, 256, cudaMemcpyDeviceToHost, s);
    return v.front();  // expect: inflight-host-buffer
}
