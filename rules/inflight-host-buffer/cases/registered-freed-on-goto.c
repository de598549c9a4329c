#include <cuda.h>
#include <stdlib.h>

int send_block(CUdeviceptr d, CUstream s, int cancelled) {
    void* h = calloc(1, 4096);
    cuMemHostRegister(h, 4096, 0);
    cuMemcpyHtoDAsync(d, h, 4096, s);
    if (cancelled) goto out;
    cuStreamSynchronize(s);
    cuMemHostUnregister(h);
out:
    free(h);  // expect: inflight-host-buffer
    return cancelled;
}
