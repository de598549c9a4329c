#include <pthread.h>
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
__constant__ int mask;
__global__ void keep(int* v) { v[threadIdx.x] &= mask; }

extern "C" void keep_bits(int m, int* v) {
    pthread_rwlock_wrlock(&lock);
    cudaMemcpyToSymbol(mask, &m, sizeof m);
    keep<<<1, 64>>>(v);
    pthread_rwlock_unlock(&lock);
}
