// Whichever class a build has, its lock ends with the look-up.
#include <cublas_v2.h>
#ifdef _WIN32
#include <windows.h>
struct Lock {
  void enter() { EnterCriticalSection(&section); }
  void leave() { LeaveCriticalSection(&section); }
  CRITICAL_SECTION section;
};
#else
#include <pthread.h>
struct Lock {
  void enter() { pthread_mutex_lock(&mutex); }
  void leave() { pthread_mutex_unlock(&mutex); }
  pthread_mutex_t mutex;
};
#endif

static Lock lock;
static cublasHandle_t handle;

static cublasHandle_t lookUp() {
  lock.enter();
  cublasHandle_t found = handle;
  lock.leave();
  return found;
}

void scale(float* v, float factor, cudaStream_t stream) {
  cublasHandle_t mine = lookUp();
  cublasSetStream(mine, stream);  // expect: shared-handle
  cublasSscal(mine, 64, &factor, v, 1);
}
