#include <cuda.h>

struct Module {
    CUmodule m;
    explicit Module(const char* ptx) { cuModuleLoadData(&m, ptx); }
    ~Module() { cuModuleUnload(m); }
};
void jit_run(const char* ptx, const void* p, size_t n, CUstream s) {
    // Each call loads its own module, and so has its own symbol.
    Module mod(ptx);
    CUfunction fn;
    CUdeviceptr params;
    cuModuleGetFunction(&fn, mod.m, "entry");
    cuModuleGetGlobal(&params, nullptr, mod.m, "params");
    cuMemcpyHtoDAsync(params, p, n, s);
    cuLaunchKernel(fn, 1, 1, 1, 32, 1, 1, 0, s, nullptr, nullptr);
    cuStreamSynchronize(s);
}
