#include <cuda_runtime.h>
#include <pthread.h>
#include <condition_variable>
#include <mutex>

__constant__ float taps[16];
static std::mutex taps_lock;
static std::condition_variable taps_ready;
__constant__ float gain;
static pthread_mutex_t gain_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gain_ready = PTHREAD_COND_INITIALIZER;
bool ready;

__global__ void fir(float* out) { out[threadIdx.x] *= taps[threadIdx.x % 16]; }
__global__ void scale(float* out) { out[threadIdx.x] *= gain; }

void filter(const float* coefficients, float* out) {
  std::unique_lock<std::mutex> hold(taps_lock);
  while (!ready) taps_ready.wait(hold);
  cudaMemcpyToSymbol(taps, coefficients, sizeof(taps));
  fir<<<1, 256>>>(out);
}

void amplify(float factor, float* out) {
  pthread_mutex_lock(&gain_lock);
  while (!ready) pthread_cond_wait(&gain_ready, &gain_lock);
  cudaMemcpyToSymbol(gain, &factor, sizeof(gain));
  scale<<<1, 256>>>(out);
  pthread_mutex_unlock(&gain_lock);
}
