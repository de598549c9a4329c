#include <hip/hip_runtime.h>

__global__ void dequant(float* p) { *p = 1; }
__global__ void matmul(float* p) { p[1] = *p; }
struct Context {
    hipStream_t streams[2];
    hipEvent_t e;
    Context() { for (auto& s : streams) hipStreamCreate(&s); hipEventCreate(&e); }
    hipStream_t stream(int i = 0) const { return streams[i]; }
};
void mul_mat(float* p) {
    static Context ctx;
    hipLaunchKernelGGL(dequant, 1, 1, 0, ctx.stream(1), p);
    hipEventRecord(ctx.e, ctx.stream());
    hipStreamWaitEvent(ctx.stream(0), ctx.e, 0);  // expect: unrecorded-event
    hipLaunchKernelGGL(matmul, 1, 1, 0, ctx.stream(0), p);
}
