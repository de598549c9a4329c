#include <cuda_runtime.h>
#include <pthread.h>

__constant__ float taps[16];
static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t input_ready = PTHREAD_COND_INITIALIZER;
bool ready;

__global__ void fir(float* out) { out[threadIdx.x] *= taps[threadIdx.x % 16]; }

void filter(const float* coefficients, float* out) {
  pthread_mutex_lock(&device_lock);
  cudaMemcpyToSymbol(taps, coefficients, sizeof(taps));  // expect: copy-then-launch
  while (!ready) pthread_cond_wait(&input_ready, &device_lock);
  fir<<<1, 256>>>(out);
  pthread_mutex_unlock(&device_lock);
}
