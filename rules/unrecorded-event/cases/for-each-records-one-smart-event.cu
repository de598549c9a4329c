#include <vector>
#include <memory>
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
struct Destroy { void operator()(cudaEvent_t e) const { cudaEventDestroy(e); } };
using Event = std::unique_ptr<CUevent_st, Destroy>;
static Event newEvent() {
    cudaEvent_t e;
    cudaEventCreate(&e);
    return Event(e);
}
void join_streams(const std::vector<cudaStream_t>& pool, cudaStream_t out) {
    Event e = newEvent();
    std::for_each(pool.begin(), pool.end(), [&](cudaStream_t s) { cudaEventRecord(e.get(), s); });
    cudaStreamWaitEvent(out, e.get());  // expect: unrecorded-event
}
