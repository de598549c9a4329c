#include <cuda.h>

struct ops { void (*put)(CUdeviceptr, const void*, CUstream); };
static void put_async(CUdeviceptr d, const void* h, CUstream s) { cuMemcpyHtoDAsync(d, h, 4, s); }
static const struct ops backend = {.put = put_async};
void send_value(CUdeviceptr d, CUstream s) {
    int* h;
    cuMemHostAlloc((void**)&h, 4, 0);
    *h = 1;
    backend.put(d, h, s);
    *h = 2;  // expect: inflight-host-buffer
    cuMemFreeHost(h);
}
