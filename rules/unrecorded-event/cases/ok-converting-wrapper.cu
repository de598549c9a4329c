// The event is recorded through its wrapper's conversion, and waited for inside the wrapper.
#include <cuda_runtime.h>

__global__ void fill(float* p) { p[threadIdx.x] = 1; }

class Event {
    cudaEvent_t handle;
public:
    Event() { cudaEventCreate(&handle); }
    operator cudaEvent_t() const { return handle; }
    void settle() { cudaEventSynchronize(handle); }
};

class Filler {
    cudaStream_t stream;
    Event filled;
public:
    void start(float* p) {
        fill<<<1, 32, 0, stream>>>(p);
        cudaEventRecord(filled, stream);
    }
    void follow(cudaStream_t other) { cudaStreamWaitEvent(other, filled, 0); }
    void finish() { filled.settle(); }
};

static cudaEvent_t rawOf(Event& event) { return event; }

void local(float* p, cudaStream_t s) {
    Event filled;
    fill<<<1, 32, 0, s>>>(p);
    cudaEventRecord(rawOf(filled), s);
    filled.settle();
}
