#include <vector>
#include <memory>
#include <cuda_runtime.h>

static std::vector<void*> idle;
static std::shared_ptr<void> acquire() {
    void* p;
    if (idle.empty()) cudaMallocHost(&p, 4096);
    else { p = idle.back(); idle.pop_back(); }
    return std::shared_ptr<void>(p, [](void* q) { idle.push_back(q); });
}
void download(const void* d, cudaStream_t s, int* first) {
    auto block = acquire();
    cudaMemcpyAsync(block.get(), d, 4096, cudaMemcpyDeviceToHost, s);
    block.reset();  // expect: inflight-host-buffer
    cudaStreamSynchronize(s);
    *first = 0;
}
