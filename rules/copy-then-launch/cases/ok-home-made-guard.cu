#include <pthread.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
struct Section {
    Section() { pthread_mutex_lock(&lock); }
    ~Section() { pthread_mutex_unlock(&lock); }
};
__constant__ int radius;
__global__ void grow(int* v) { *v += radius; }

void dilate(int r, int* v) {
    Section section;
    cudaMemcpyToSymbol(radius, &r, sizeof r);
    grow<<<1, 1>>>(v);
}
