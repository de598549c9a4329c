// The work that the record comes too early for is a library's.
#include <cublas_v2.h>
void go(cublasHandle_t h, float* x, float* o, cudaStream_t a, cudaStream_t b) { cudaEvent_t e; cudaEventCreate(&e); float t = 2; cublasSetStream(h, a); cudaEventRecord(e, a); cublasSscal(h, 64, &t, x, 1);
  cudaStreamWaitEvent(b, e);  // expect: unrecorded-event
  cudaMemcpyAsync(o, x, 4, cudaMemcpyDeviceToHost, b); }
