#include <cuda.h>

static CUevent ready;
static CUstream io, work;
void pipe_init(void) {
    cuStreamCreate(&io, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&work, CU_STREAM_NON_BLOCKING);
    cuEventCreate(&ready, 0);
    cuEventRecord(ready, io);
}
void pipe_step(CUdeviceptr mid, CUdeviceptr out) {
    cuMemsetD32Async(mid, 7, 64, io);
    cuStreamWaitEvent(work, ready, 0);  // expect: unrecorded-event
    cuMemcpyDtoDAsync(out, mid, 256, work);
}
