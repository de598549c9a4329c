#include <pthread.h>
#include <unistd.h>
static pthread_once_t once = PTHREAD_ONCE_INIT;
__constant__ int salt;
__global__ void mix(int* v) { v[threadIdx.x] ^= salt; }
static void init() {
    int s = getpid();
    cudaMemcpyToSymbol(salt, &s, sizeof s);
}

extern "C" void mix_all(int* v) {
    pthread_once(&once, init);
    mix<<<1, 64>>>(v);
}
