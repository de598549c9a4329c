/* Whether the kernel reads the sum or writes it, it must not run before the clear on the other stream. */
#include <cuda.h>

typedef struct { CUdeviceptr data; } Buffer;
typedef struct { CUstream own, frames; CUfunction measure; Buffer* sum; } Meter;

void meterInit(Meter* meter) {
    cuStreamCreate(&meter->own, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&meter->frames, CU_STREAM_NON_BLOCKING);
}

void meterRun(Meter* meter) {
    void* params[] = {meter->sum};
    cuMemsetD8Async(meter->sum->data, 0, 8, meter->own);
    cuLaunchKernel(meter->measure, 1, 1, 1, 256, 1, 1, 0, meter->frames, params, NULL);  // expect: unordered-streams
}
