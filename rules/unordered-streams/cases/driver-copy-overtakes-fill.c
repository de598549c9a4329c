/* The download is on another stream than the fill. */
#include <cuda.h>

void snapshot(CUdeviceptr data, void* host) {
    CUstream first, second;
    cuStreamCreate(&first, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&second, CU_STREAM_NON_BLOCKING);
    cuMemsetD32Async(data, 7, 256, first);
    cuMemcpyDtoHAsync(host, data, 1024, second);  // expect: unordered-streams
    cuCtxSynchronize();
}
