#include <utility>
#include <cuda_runtime.h>

struct Timer {
    cudaEvent_t start, stop;
    Timer() {
        cudaEventCreate(&start);
        cudaEventCreate(&stop);
    }
    void finish() { cudaEventSynchronize(stop); }
};
static Timer timer;
static std::pair<cudaEvent_t, cudaEvent_t> marks() { return {timer.start, timer.stop}; }
__global__ void work() {}

void timed() {
    auto events = marks();
    cudaEventRecord(events.first);
    work<<<1, 1>>>();
    cudaEventRecord(events.second);
}
void report() { timer.finish(); }
