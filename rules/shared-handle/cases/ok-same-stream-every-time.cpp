// Every call sets the library's own stream, and the same mode.
#include <cublas_v2.h>
static cublasHandle_t handle;
static cudaStream_t stream;
void setUp() {
    cublasCreate(&handle);
    cudaStreamCreate(&stream);
}
void scale(float* v, int n, float factor) {
    cublasSetStream(handle, stream);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    cublasSscal(handle, n, &factor, v, 1);
}
