#include <cublas_v2.h>
static float* tmp;
void init() { cudaMalloc(&tmp, 4096); }
void chain(cublasHandle_t h, const float* a, const float* x, float* y, cudaStream_t s) { float one = 1, zero = 0;
  cublasSetStream(h, s);
  cublasSgemv(h, CUBLAS_OP_N, 32, 32, &one, a, 32, x, 1, &zero, tmp, 1); // expect: shared-scratch
  cublasSgemv(h, CUBLAS_OP_T, 32, 32, &one, a, 32, tmp, 1, &zero, y, 1);
}
