#include <pthread.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
__constant__ float sigma;
__global__ void soften(float* v) { v[threadIdx.x] /= sigma; }

void softenBy(float x, float* v, cudaStream_t s) {
    pthread_mutex_lock(&lock);
    cudaMemcpyToSymbolAsync(sigma, &x, sizeof x, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    soften<<<1, 64, 0, s>>>(v);
    pthread_mutex_unlock(&lock);
    cudaStreamSynchronize(s);
}
