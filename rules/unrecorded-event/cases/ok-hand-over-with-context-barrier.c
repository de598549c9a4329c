#include <cuda.h>
typedef struct { CUdeviceptr data; CUstream io; CUevent ready; } Image;
void image_init(Image* i) { cuEventCreate(&i->ready, 0); }
static void filter(Image* i, CUdeviceptr out, CUstream s) {
    cuStreamWaitEvent(s, i->ready, 0);
    cuMemcpyDtoDAsync(out, i->data, 256, s);
}
void image_submit(Image* i, const void* host, CUdeviceptr out, CUstream s) {
    if (host) {
        cuMemcpyHtoDAsync(i->data, host, 256, i->io);
        cuEventRecord(i->ready, i->io);
    } else {
        cuCtxSynchronize();
    }
    filter(i, out, s);
}
