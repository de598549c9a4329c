// Only a header outside the workspace brings SYCL in, and the queue's type is a template parameter.
#include "backend.hpp"

template <class Q> void upload(Q& queue, float* device) {
    float corner[4] = {1, 0, 0, 1};
    queue.copy(corner, device, 4);
}  // expect: inflight-host-buffer
