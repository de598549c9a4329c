// Each call of `nest` passes another number. Following them all would never end.
#include <cuda_runtime.h>

static void settle(bool wait) { if (wait) cudaDeviceSynchronize(); }
static void maybe(bool wait) { if (wait) settle(true); }
static void nest(int depth) {
    maybe(false);
    if (depth != -1) nest(depth + 1);
}
static void start() { nest(0); }

void drain(cudaStream_t stream) {
    cudaEvent_t done;
    cudaEventCreate(&done);
    cudaEventRecord(done, stream);
    start();
    cudaEventSynchronize(done);
}
