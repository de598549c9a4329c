#include <cuda_runtime.h>

__global__ void use(float* p) { p[1] = *p; }
class Replay {
    cudaEvent_t done_;
    cudaGraphExec_t exec_;
public:
    Replay(cudaGraph_t g, cudaGraphNode_t last) {
        cudaGraphNode_t node;
        cudaEventCreate(&done_);
        cudaGraphAddEventRecordNode(&node, g, &last, 1, done_);
        cudaGraphInstantiateWithFlags(&exec_, g, 0);
    }
    void run(float* p, cudaStream_t a, cudaStream_t b) {
        cudaGraphLaunch(exec_, a);
        cudaStreamWaitEvent(b, done_);
        use<<<1, 1, 0, b>>>(p);
    }
};
