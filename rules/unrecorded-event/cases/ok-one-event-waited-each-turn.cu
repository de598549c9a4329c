#include <vector>

void join(const std::vector<cudaStream_t>& streams, cudaStream_t sink) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    for (auto s : streams) {
        cudaEventRecord(e, s);
        cudaStreamWaitEvent(sink, e, 0);
    }
    cudaEventDestroy(e);
}
