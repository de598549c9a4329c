#include <mutex>
#include <hip/hip_runtime.h>

__constant__ float c_dt;
__global__ void advance(float* x) { *x += c_dt; }
struct NoLock { void lock() {} void unlock() {} };
static NoLock gate;
template <class L> static void stepWith(L& l, float dt, float* x, hipStream_t s) {
    std::lock_guard<L> g(l);
    hipMemcpyToSymbolAsync(HIP_SYMBOL(c_dt), &dt, 4, 0, hipMemcpyHostToDevice, s);  // expect: copy-then-launch
    hipLaunchKernelGGL(advance, dim3(1), dim3(1), 0, s, x);
    hipStreamSynchronize(s);
}
void step(float dt, float* x, hipStream_t s) { stepWith(gate, dt, x, s); }
