#include <shared_mutex>
#include <cuda.h>

namespace {
struct Jit { CUmodule mod; CUfunction fn; CUdeviceptr params; } jit;
std::shared_mutex jitLock;
using Guard = std::shared_lock<std::shared_mutex>;
}
void jit_load(const char* ptx) {
    cuModuleLoadData(&jit.mod, ptx);
    cuModuleGetFunction(&jit.fn, jit.mod, "entry");
    cuModuleGetGlobal(&jit.params, nullptr, jit.mod, "params");
}
void jit_run(const void* p, size_t n, CUstream s) {
    Guard g(jitLock);
    cuMemcpyHtoDAsync(jit.params, p, n, s);  // expect: copy-then-launch
    cuLaunchKernel(jit.fn, 1, 1, 1, 32, 1, 1, 0, s, nullptr, nullptr);
    cuStreamSynchronize(s);
}
