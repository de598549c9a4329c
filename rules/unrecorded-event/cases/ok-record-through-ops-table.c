#include <cuda.h>
struct ops { CUresult (*signal)(CUevent, CUstream); };
static CUresult do_signal(CUevent e, CUstream s) { return cuEventRecord(e, s); }
static const struct ops backend = {.signal = do_signal};
void step(CUdeviceptr mid, CUdeviceptr out, CUstream a, CUstream b) {
    CUevent e;
    cuEventCreate(&e, 0);
    cuMemsetD8Async(mid, 1, 64, a);
    backend.signal(e, a);
    cuStreamWaitEvent(b, e, 0);
    cuMemcpyDtoDAsync(out, mid, 64, b);
}
