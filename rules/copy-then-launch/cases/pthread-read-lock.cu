#include <pthread.h>
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
__constant__ int mask;
__global__ void keep(int* v) { v[threadIdx.x] &= mask; }

extern "C" void keep_bits(int m, int* v) {
    pthread_rwlock_rdlock(&lock);
    cudaMemcpyToSymbol(mask, &m, sizeof m);  // expect: copy-then-launch
    keep<<<1, 64>>>(v);
    pthread_rwlock_unlock(&lock);
}
