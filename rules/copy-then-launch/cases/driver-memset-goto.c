#include <cuda.h>
#define TRY(x) do { if ((rc = (x)) != CUDA_SUCCESS) goto done; } while (0)
extern CUmodule shared_module;

CUresult fill_with(unsigned seed, CUdeviceptr v, CUstream s) {
    CUresult rc;
    CUdeviceptr slot;
    CUfunction f;
    void* args[] = {&v};
    TRY(cuModuleGetFunction(&f, shared_module, "fill"));
    TRY(cuModuleGetGlobal(&slot, 0, shared_module, "seed"));
    TRY(cuMemsetD32Async(slot, seed, 1, s));  // expect: copy-then-launch
    TRY(cuLaunchKernel(f, 1, 1, 1, 64, 1, 1, 0, s, args, 0));
done:
    return rc;
}
