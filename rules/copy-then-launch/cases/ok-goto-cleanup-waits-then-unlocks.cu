#include <pthread.h>
#include <cuda_runtime.h>

__constant__ int c_qp;
__global__ void quant(int* c) { c[threadIdx.x] /= c_qp; }
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
#define TRY(x) do { if ((rc = (x)) != cudaSuccess) goto done; } while (0)
extern "C" int enc_frame(int qp, int* c, void* opaque) {
    cudaError_t rc;
    cudaStream_t s = (cudaStream_t)opaque;
    pthread_mutex_lock(&lock);
    TRY(cudaMemcpyToSymbolAsync(c_qp, &qp, 4, 0, cudaMemcpyHostToDevice, s));
    quant<<<1, 64, 0, s>>>(c);
    TRY(cudaGetLastError());
done:
    cudaStreamSynchronize(s);
    pthread_mutex_unlock(&lock);
    return rc;
}
