#include <deque>
#include <utility>
#include <string.h>
#include <cuda_runtime.h>

class Cache {
    std::deque<std::pair<cudaEvent_t, void*>> inFlight_;
    void* take() {
        if (!inFlight_.empty()) {
            auto [e, p] = inFlight_.front();
            if (cudaEventQuery(e) == cudaSuccess) { inFlight_.pop_front(); cudaEventDestroy(e); return p; }
        }
        void* p;
        cudaMallocHost(&p, 4096);
        return p;
    }
public:
    void upload(void* d, const void* src, cudaStream_t s) {
        void* p = take();
        memcpy(p, src, 4096);
        cudaMemcpyAsync(d, p, 4096, cudaMemcpyHostToDevice, s);
        cudaEvent_t e;
        cudaEventCreate(&e);
        cudaEventRecord(e, s);
        inFlight_.emplace_back(e, p);
    }
};
