#include <cuda.h>

typedef struct { CUstream up, run; CUfunction fn; CUdeviceptr buf; } Filter;
static int after(CUstream s, CUevent e) { return cuStreamWaitEvent(s, e, 0); }
int filter_frame(void* priv, CUdeviceptr in, size_t n) {
    Filter* f = priv;
    CUevent e;
    void* args[] = {&f->buf};
    cuEventCreate(&e, 0);
    if (!in) {
        cuMemsetD8Async(f->buf, 0, n, f->up);
        goto launch;
    }
    cuMemcpyDtoDAsync(f->buf, in, n, f->up);
    cuEventRecord(e, f->up);
launch:
    after(f->run, e);  // expect: unrecorded-event
    cuLaunchKernel(f->fn, 1, 1, 1, 32, 1, 1, 0, f->run, args, 0);
    return cuEventDestroy(e);
}
