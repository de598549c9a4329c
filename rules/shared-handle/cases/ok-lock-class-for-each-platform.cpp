// Each build has one of the two classes, so the lock that it takes is the one that it holds.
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

void scale(float* v, float factor, cudaStream_t stream) {
  lock.enter();
  cublasSetStream(handle, stream);
  cublasSscal(handle, 64, &factor, v, 1);
  lock.leave();
}
