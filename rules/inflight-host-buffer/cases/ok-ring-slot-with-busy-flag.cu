#include <array>
#include <string.h>
#include <cuda_runtime.h>

class Ring {
    struct Slot { char* host; cudaEvent_t e; bool busy = false; };
    std::array<Slot, 4> slots_;
    unsigned head_ = 0;
    Slot& next() {
        Slot& s = slots_[head_++ & 3];
        if (s.busy) { cudaEventSynchronize(s.e); s.busy = false; }
        return s;
    }
public:
    Ring() { for (auto& s : slots_) { cudaMallocHost(&s.host, 4096); cudaEventCreate(&s.e); } }
    void push(void* d, const void* src, cudaStream_t stream) {
        auto& [host, e, busy] = next();
        memcpy(host, src, 4096);
        cudaMemcpyAsync(d, host, 4096, cudaMemcpyHostToDevice, stream);
        cudaEventRecord(e, stream);
        busy = true;
    }
};
