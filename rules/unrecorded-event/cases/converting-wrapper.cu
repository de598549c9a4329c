#include <cuda_runtime.h>

__global__ void fill(float* p) { p[threadIdx.x] = 1; }
__global__ void scale(float* p) { p[threadIdx.x] *= 2; }

class Event {
    cudaEvent_t handle;
public:
    Event() { cudaEventCreate(&handle); }
    ~Event() { cudaEventDestroy(handle); }
    operator cudaEvent_t() const { return handle; }
};

void pipeline(float* p, cudaStream_t producer, cudaStream_t consumer) {
    Event filled;
    fill<<<1, 32, 0, producer>>>(p);
    cudaStreamWaitEvent(consumer, filled, 0);  // expect: unrecorded-event
    scale<<<1, 32, 0, consumer>>>(p);
}
