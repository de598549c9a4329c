#include <cuda.h>

#define DRV(f, ...) do { if (cu##f(__VA_ARGS__)) return -1; } while (0)
int step(CUdeviceptr mid, CUdeviceptr out, CUstream io, CUstream work) {
    CUevent e;
    DRV(EventCreate, &e, 0);
    DRV(MemsetD32Async, mid, 7, 64, io);
    DRV(EventRecordWithFlags, e, io, CU_EVENT_RECORD_DEFAULT);
    cuStreamWaitEvent(work, e, 0);
    DRV(MemcpyDtoDAsync, out, mid, 256, work);
    return 0;
}
