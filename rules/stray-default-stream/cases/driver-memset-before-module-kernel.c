/* The kernel comes from a module, so its body is unknown. It is given the memory that the default stream clears. */
#include <cuda.h>

typedef struct { CUstream stream; CUfunction count; CUdeviceptr bins; } Counter;

void counterInit(Counter* counter) { cuStreamCreate(&counter->stream, CU_STREAM_NON_BLOCKING); }

void counterRun(Counter* counter, unsigned* host) {
    void* params[] = {&counter->bins};
    cuMemsetD32(counter->bins, 0, 256);  // expect: stray-default-stream
    cuLaunchKernel(counter->count, 1, 1, 1, 256, 1, 1, 0, counter->stream, params, NULL);
    cuStreamSynchronize(counter->stream);
    cuMemcpyDtoH(host, counter->bins, 1024);
}
