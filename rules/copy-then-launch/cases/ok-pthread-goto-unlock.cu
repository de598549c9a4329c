#include <pthread.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
__constant__ int mask;
__global__ void keep(int* v) { v[threadIdx.x] &= mask; }

extern "C" int keep_bits(int m, int* v, cudaStream_t s) {
    int rc = -1;
    pthread_mutex_lock(&lock);
    if (!v) goto out;
    rc = cudaMemcpyToSymbolAsync(mask, &m, sizeof m, 0, cudaMemcpyHostToDevice, s);
    if (rc) goto out;
    keep<<<1, 64, 0, s>>>(v);
    rc = cudaStreamSynchronize(s);
out:
    pthread_mutex_unlock(&lock);
    return rc;
}
