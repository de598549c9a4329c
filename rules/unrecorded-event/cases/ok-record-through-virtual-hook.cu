#include <cuda_runtime.h>

__global__ void pack(float* p) { *p = 1; }
__global__ void use(float* p) { p[1] = *p; }
class Stage {
    cudaEvent_t done_;
    cudaStream_t comm_;
    virtual void produce(float*, cudaStream_t, cudaEvent_t) = 0;
public:
    Stage() { cudaEventCreate(&done_); cudaStreamCreate(&comm_); }
    void run(float* p, cudaStream_t s) {
        produce(p, comm_, done_);  // expect: unordered-streams
        cudaStreamWaitEvent(s, done_);
        use<<<1, 1, 0, s>>>(p);
    }
};
class Pack : public Stage {
    void produce(float* p, cudaStream_t s, cudaEvent_t e) override { pack<<<1, 1, 0, s>>>(p); cudaEventRecord(e, s); }
};
Stage* makeStage() { return new Pack; }
