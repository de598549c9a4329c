#include <vector>

static void markAll(const std::vector<cudaStream_t>& streams, cudaEvent_t* e) {
    cudaEventCreate(e);
    for (auto s : streams) cudaEventRecord(*e, s);
}
void join(const std::vector<cudaStream_t>& streams) {
    cudaEvent_t e;
    markAll(streams, &e);
    cudaEventSynchronize(e);  // expect: unrecorded-event
}
