#include <vector>

static std::vector<void*> freeList;
struct Lease {
    void* p;
    Lease() {
        if (freeList.empty()) cudaMallocHost(&p, 256);
        else { p = freeList.back(); freeList.pop_back(); }
    }
    ~Lease() { freeList.push_back(p); }
};
bool send(void* d, cudaStream_t s, bool cancelled) {
    Lease lease;
    cudaMemcpyAsync(d, lease.p, 256, cudaMemcpyHostToDevice, s);
    if (cancelled) return false;  // expect: inflight-host-buffer
    cudaStreamSynchronize(s);
    return true;
}
