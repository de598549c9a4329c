#include <string.h>
#include <stdlib.h>
#include <cuda.h>

typedef struct Frame { void* data; int refs; struct Frame* next; } Frame;
static Frame* pool;
static Frame* frame_get(void) {
    Frame* f = pool;
    if (f) pool = f->next;
    else { f = calloc(1, sizeof *f); cuMemAllocHost(&f->data, 4096); }
    f->refs = 1;
    return f;
}
static void frame_unref(Frame* f) { if (--f->refs == 0) { f->next = pool; pool = f; } }
int encode(CUdeviceptr d, CUstream s);
int submit(CUdeviceptr d, const void* src, CUstream s) {
    int ret;
    Frame* f = frame_get();
    memcpy(f->data, src, 4096);  // allow: inflight-host-buffer
    cuMemcpyHtoDAsync(d, f->data, 4096, s);
    if ((ret = encode(d, s)) < 0) goto fail;
    cuStreamSynchronize(s);
fail:
    frame_unref(f);  // expect: inflight-host-buffer
    return ret;
}
