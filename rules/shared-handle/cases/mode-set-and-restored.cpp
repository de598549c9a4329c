// The mode is set for one call and put back. Another thread's restore can come in between.
#include <cublas_v2.h>
static cublasHandle_t handle;
void setUp() { cublasCreate(&handle); }
void normOnDevice(const float* v, int n, float* deviceResult) {
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);  // expect: shared-handle
    cublasSnrm2(handle, n, v, 1, deviceResult);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
}
