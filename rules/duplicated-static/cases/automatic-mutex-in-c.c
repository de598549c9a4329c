#include <pthread.h>
#include <omp.h>
static int counter;
void bump(void) {
  pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; // expect: duplicated-static
  pthread_mutex_lock(&m);
  counter++;
  pthread_mutex_unlock(&m);
}
void ob(void) {
  omp_lock_t l; // expect: duplicated-static
  omp_init_lock(&l); omp_set_lock(&l); counter += 2; omp_unset_lock(&l); omp_destroy_lock(&l);
}
struct args { pthread_mutex_t *m; };
static void *w(void *p) { struct args *a = p; pthread_mutex_lock(a->m); counter++; pthread_mutex_unlock(a->m); return 0; }
void ok(void) {
  pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; struct args a; a.m = &m; pthread_t t;
  pthread_create(&t, 0, w, &a);
  pthread_mutex_lock(&m); counter++; pthread_mutex_unlock(&m);
  pthread_join(t, 0);
}
#define LOCKED(x) do { pthread_mutex_t g = PTHREAD_MUTEX_INITIALIZER; pthread_mutex_lock(&g); x; pthread_mutex_unlock(&g); } while (0)
void viaMacro(void) {
  LOCKED(counter--); // expect: duplicated-static
}
