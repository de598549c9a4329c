#include <cuda_runtime.h>

__global__ void shard(float* p) { *p = 1; }
__global__ void merge(float* p) { p[1] = *p; }
struct Device { cudaStream_t s; cudaEvent_t e; };
static Device& device(int id) {
    static Device table[8];
    Device& d = table[id];
    if (!d.s) {
        cudaStreamCreateWithFlags(&d.s, cudaStreamNonBlocking);
        cudaEventCreate(&d.e);
        cudaEventRecord(d.e, d.s);
    }
    return d;
}
void forward(int id, float* p, cudaStream_t out) {
    auto& [s, e] = device(id);
    shard<<<1, 1, 0, s>>>(p);
    cudaStreamWaitEvent(out, e);  // expect: unrecorded-event
    merge<<<1, 1, 0, out>>>(p);
}
