#include <cuda.h>

int fetch(CUdeviceptr d, CUstream s, int cancelled) {
    int* h;
    int value;
    cuMemAllocHost((void**)&h, 4);
    *h = 0;
    if (cancelled) goto out;
    cuMemcpyDtoHAsync(h, d, 4, s);
    cuCtxSynchronize();
out:
    value = *h;
    cuMemFreeHost(h);
    return value;
}
