#include <array>
#include <cuda_runtime.h>

enum { Uploaded, Computed, NumEvents };
__global__ void compute(float* p) { *p *= 2; }
class Pipe {
    std::array<cudaEvent_t, NumEvents> ev_;
    cudaStream_t io_, work_;
public:
    Pipe() {
        for (auto& e : ev_) cudaEventCreate(&e);
        cudaStreamCreate(&io_);
        cudaStreamCreate(&work_);
    }
    void run(float* d, float* out) {
        cudaMemsetAsync(d, 1, 4, io_);
        cudaEventRecord(ev_[Uploaded], io_);
        cudaStreamWaitEvent(work_, ev_[Uploaded]);
        compute<<<1, 1, 0, work_>>>(d);
        cudaStreamWaitEvent(io_, ev_[Computed]);  // expect: unrecorded-event
        cudaMemcpyAsync(out, d, 4, cudaMemcpyDeviceToDevice, io_);
    }
};
