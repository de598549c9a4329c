#include "image.h"
static void whole(Image* i, CUdeviceptr out, CUstream s) {
    cuStreamWaitEvent(s, READY(i), 0);  // expect: unrecorded-event
    cuMemcpyDtoDAsync(out, i->data, 256, s);
}
static void head(Image* i, CUdeviceptr out, CUstream s) {
    cuStreamWaitEvent(s, READY(i), 0);  // expect: unrecorded-event
    cuMemcpyDtoDAsync(out + 256, i->data, 16, s);
}
const Filter filters[2] = {{whole}, {head}};
