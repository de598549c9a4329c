#include <cuda_runtime.h>

__global__ void drain(unsigned* head, int* out) {
    out[atomicAdd(head, 1u) & 63] = 1;  // expect: atomic-scope
}
class WorkQueue {
    unsigned *host_, *dev_;
public:
    WorkQueue() {
        cudaHostAlloc(&host_, 4, cudaHostAllocMapped);
        cudaHostGetDevicePointer(&dev_, host_, 0);
    }
    void start(int* out, cudaStream_t s) { drain<<<4, 64, 0, s>>>(dev_, out); }
    unsigned steal() { return __atomic_fetch_add(host_, 1, __ATOMIC_RELAXED); }
};
void process(int* out, cudaStream_t s) {
    WorkQueue q;
    q.start(out, s);
    while (q.steal() < 1000) {}
    cudaStreamSynchronize(s);
}
