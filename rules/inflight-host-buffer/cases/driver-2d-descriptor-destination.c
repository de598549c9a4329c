#include <cuda.h>

int first_pixel(CUdeviceptr d, size_t pitch, CUstream s) {
    unsigned char* host;
    int v;
    cuMemHostAlloc((void**)&host, 64 * 64, 0);
    CUDA_MEMCPY2D c = {
        .srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = d, .srcPitch = pitch,
        .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = host, .dstPitch = 64,
        .WidthInBytes = 64, .Height = 64,
    };
    cuMemcpy2DAsync(&c, s);
    v = host[0];  // expect: inflight-host-buffer
    cuStreamSynchronize(s);
    cuMemFreeHost(host);
    return v;
}
