#include <hip/hip_runtime.h>

struct Header { int id; };
void send(void* d, hipStream_t s) {
    void* raw;
    hipHostMalloc(&raw, 256, 0);
    auto* header = static_cast<Header*>(raw);
    header->id = 1;
    hipMemcpyAsync(d, raw, 256, hipMemcpyHostToDevice, s);
    header->id++;  // expect: inflight-host-buffer
    hipHostFree(raw);
}
