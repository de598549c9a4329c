// The table has a handle for each GPU, not for each thread.
#include <cudnn.h>
static cudnnHandle_t handleFor(int device) {
    static cudnnHandle_t handles[16];
    if (!handles[device]) cudnnCreate(&handles[device]);
    return handles[device];
}
void scale(int device, cudnnTensorDescriptor_t shape, float* y, float factor, cudaStream_t stream) {
    cudnnHandle_t handle = handleFor(device);
    cudnnSetStream(handle, stream);  // expect: shared-handle
    cudnnScaleTensor(handle, shape, y, &factor);
}
