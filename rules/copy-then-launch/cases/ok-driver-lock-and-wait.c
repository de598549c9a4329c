#include <cuda.h>
#include <pthread.h>
extern CUmodule shared_module;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void fill_with(unsigned seed, CUdeviceptr v, CUstream s) {
    CUdeviceptr slot;
    CUfunction f;
    void* args[] = {&v};
    cuModuleGetFunction(&f, shared_module, "fill");
    cuModuleGetGlobal(&slot, 0, shared_module, "seed");
    pthread_mutex_lock(&lock);
    cuMemsetD32Async(slot, seed, 1, s);
    cuLaunchKernel(f, 1, 1, 1, 64, 1, 1, 0, s, args, 0);
    cuStreamSynchronize(s);
    pthread_mutex_unlock(&lock);
}
