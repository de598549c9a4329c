#include <cuda.h>
static CUlibrary library;
static CUfunction entry;
int lut_open(const void* image) {
    CUkernel kernel;
    if (cuLibraryLoadData(&library, image, 0, 0, 0, 0, 0, 0)) return -1;
    cuLibraryGetKernel(&kernel, library, "apply_lut");
    return cuKernelGetFunction(&entry, kernel);
}

int lut_apply(const float* lut, CUdeviceptr v, CUstream s) {
    CUdeviceptr slot;
    size_t bytes;
    void* args[] = {&v};
    if (cuLibraryGetGlobal(&slot, &bytes, library, "lut")) return -1;
    cuMemcpyHtoDAsync(slot, lut, bytes, s);  // expect: copy-then-launch
    return cuLaunchKernel(entry, 1, 1, 1, 64, 1, 1, 0, s, args, 0);
}
