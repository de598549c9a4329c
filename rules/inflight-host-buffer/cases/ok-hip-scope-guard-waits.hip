#include <hip/hip_runtime.h>

struct Drain { hipStream_t s; ~Drain() { hipStreamSynchronize(s); } };
int fetch(const int* d, hipStream_t s) {
    int* h;
    hipHostMalloc((void**)&h, 4, 0);
    {
        Drain guard{s};
        hipMemcpyAsync(h, d, 4, hipMemcpyDeviceToHost, s);
    }
    return *h;
}
