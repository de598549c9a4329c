#include <cuda_runtime.h>

#define EVENTS(X) X(packed) X(sent)
class Proxy {
#define DECLARE(n) cudaEvent_t n##_;
    EVENTS(DECLARE)
public:
    Proxy() {
#define CREATE(n) cudaEventCreateWithFlags(&n##_, cudaEventDisableTiming);
        EVENTS(CREATE)
    }
    void post(cudaStream_t s) { cudaEventRecord(packed_, s); }
    void progress() {
        while (cudaEventQuery(packed_) == cudaErrorNotReady) {}
        while (cudaEventQuery(sent_) == cudaErrorNotReady) {}  // miss: unrecorded-event
    }
};
