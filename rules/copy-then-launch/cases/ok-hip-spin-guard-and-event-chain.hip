#include <atomic>
#include <hip/hip_runtime.h>

__constant__ float c_dt;
__global__ void advance(float* x) { *x += c_dt; }
static std::atomic_flag busy = ATOMIC_FLAG_INIT;
struct Spin {
    Spin() { while (busy.test_and_set(std::memory_order_acquire)) {} }
    ~Spin() { busy.clear(std::memory_order_release); }
};
static hipEvent_t last() {
    static hipEvent_t e = [] { hipEvent_t x; hipEventCreate(&x); return x; }();
    return e;
}
void step(float dt, float* x, hipStream_t s) {
    Spin held;
    hipStreamWaitEvent(s, last(), 0);
    hipMemcpyToSymbolAsync(HIP_SYMBOL(c_dt), &dt, 4, 0, hipMemcpyHostToDevice, s);
    hipLaunchKernelGGL(advance, dim3(1), dim3(1), 0, s, x);
    hipEventRecord(last(), s);
}
