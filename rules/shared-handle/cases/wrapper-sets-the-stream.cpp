// One helper sets the stream and hands the handle out. Its caller uses it.
#include <hipblas/hipblas.h>
static hipblasHandle_t blasOn(hipStream_t stream) {
    static hipblasHandle_t handle = nullptr;
    if (!handle) hipblasCreate(&handle);
    hipblasSetStream(handle, stream);
    return handle;
}
void scale(float* v, int n, float factor, hipStream_t stream) {
    hipblasHandle_t handle = blasOn(stream);  // expect: shared-handle
    hipblasSscal(handle, n, &factor, v, 1);
}
