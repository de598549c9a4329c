#include <cuda_runtime.h>

class Sync {
    cudaEvent_t e_;
public:
    Sync() { cudaEventCreate(&e_); }
    void record(cudaStream_t s) { cudaEventRecord(e_, s); }
    void block(cudaStream_t s) { cudaStreamWaitEvent(s, e_); }
};
__global__ void forces(float* f) { *f = 1; }
__global__ void update(float* f) { f[1] += *f; }
class Pme {
    Sync xReady_, fReady_;
public:
    void step(float* f, cudaStream_t pp, cudaStream_t pme) {
        xReady_.record(pp);
        xReady_.block(pme);
        forces<<<1, 1, 0, pme>>>(f);
        fReady_.block(pp);  // expect: unrecorded-event
        update<<<1, 1, 0, pp>>>(f);
    }
};
