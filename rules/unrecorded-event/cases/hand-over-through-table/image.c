#include "image.h"
void image_init(Image* i) {
    cuMemAlloc(&i->data, 256);
    cuStreamCreate(&i->io, CU_STREAM_NON_BLOCKING);
    cuEventCreate(&i->ready, 0);
}
static void upload(Image* i, const void* host) {
    cuMemcpyHtoDAsync(i->data, host, 256, i->io);
    cuEventRecord(READY(i), i->io);
}
void image_submit(Image* i, const void* host, CUdeviceptr out, CUstream s) {
    if (host) upload(i, host);
    for (int k = 0; k < 2; k++) filters[k].run(i, out, s);
}
