// Only a header outside the workspace says that this is SYCL.
#include <vendor/accelerator.hpp>

template <class Queue>
float first(Queue& queue, const float* device, float* host) {
  queue.memcpy(host, device, 1024);
  return host[0];  // miss: inflight-host-buffer
}

float read(vendor::queue& queue, const float* device, float* host) { return first(queue, device, host); }
