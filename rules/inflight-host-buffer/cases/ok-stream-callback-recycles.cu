#include <mutex>
#include <vector>
#include <string.h>
#include <cuda_runtime.h>

static std::mutex m;
static std::vector<void*> idle;
static void CUDART_CB recycle(void* p) { std::lock_guard<std::mutex> g(m); idle.push_back(p); }
static void* take() {
    std::unique_lock<std::mutex> g(m);
    void* p;
    if (!idle.empty()) { p = idle.back(); idle.pop_back(); return p; }
    g.unlock();
    cudaMallocHost(&p, 4096);
    return p;
}
void send(void* d, const void* src, cudaStream_t s) {
    void* p = take();
    memcpy(p, src, 4096);
    cudaMemcpyAsync(d, p, 4096, cudaMemcpyHostToDevice, s);
    cudaLaunchHostFunc(s, recycle, p);
}
