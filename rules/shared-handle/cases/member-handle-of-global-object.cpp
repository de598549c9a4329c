// The handle is a member of an object that exists once.
#include <cublas_v2.h>
namespace {
struct Blas {
    Blas() { cublasCreate(&handle); }
    void scale(float* v, int n, float factor, cudaStream_t stream) {
        cublasSetStream(handle, stream);  // expect: shared-handle
        cublasSscal(handle, n, &factor, v, 1);
    }
    cublasHandle_t handle;
};
Blas blas;
}
void scale(float* v, int n, float factor, cudaStream_t stream) { blas.scale(v, n, factor, stream); }
