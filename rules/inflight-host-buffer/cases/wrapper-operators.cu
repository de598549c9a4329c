// The buffer is reached only through its wrapper's operators.
#include <cstring>
#include <cuda_runtime.h>

template <class T> class Pinned {
    T* items;
    int count;
public:
    explicit Pinned(int n) : count(n) { cudaMallocHost(&items, n * sizeof(T)); }
    ~Pinned() { cudaFreeHost(items); }
    operator T*() const { return items; }
    T& operator[](int i) { return items[i]; }
    T* operator->() { return items; }
    T& at(int i) { return items[i]; }
    T* begin() { return items; }
    T* end() { return items + count; }
};
struct Stats { float mean; };

void cleared(float* d, cudaStream_t s) {
    Pinned<float> h(4);
    cudaMemcpyAsync(d, h, 16, cudaMemcpyHostToDevice, s);
    memset(h, 0, 16);  // expect: inflight-host-buffer
}

void indexed(float* d, cudaStream_t s) {
    Pinned<float> h(4);
    cudaMemcpyAsync(d, &h[0], 16, cudaMemcpyHostToDevice, s);
    h[0] = 1;  // expect: inflight-host-buffer
}

void referenced(float* d, cudaStream_t s) {
    Pinned<float> h(4);
    cudaMemcpyAsync(d, h, 16, cudaMemcpyHostToDevice, s);
    h.at(1) = 1;  // expect: inflight-host-buffer
}

float pointed(const Stats* d, cudaStream_t s) {
    Pinned<Stats> h(1);
    cudaMemcpyAsync(h, d, sizeof(Stats), cudaMemcpyDeviceToHost, s);
    return h->mean;  // expect: inflight-host-buffer
}

float summed(const float* d, cudaStream_t s) {
    Pinned<float> h(4);
    float total = 0;
    cudaMemcpyAsync(h, d, 16, cudaMemcpyDeviceToHost, s);
    for (float value : h) total += value;  // expect: inflight-host-buffer
    return total;
}
