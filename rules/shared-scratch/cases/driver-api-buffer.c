/* The driver API: every call uploads into one buffer, and downloads from it. */
#include <cuda.h>
static CUdeviceptr bounce;
CUresult reflect(const void* in, CUdeviceptr out, CUstream stream) {
    if (!bounce) cuMemAlloc(&bounce, 4096);
    cuMemcpyHtoDAsync(bounce, in, 4096, stream); /* expect: shared-scratch */
    return cuMemcpyDtoDAsync(out, bounce, 4096, stream);
}
