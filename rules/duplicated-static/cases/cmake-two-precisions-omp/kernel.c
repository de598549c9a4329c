#include <omp.h>
#define CAT2(a, b) a##b
#define CAT(a, b) CAT2(a, b)
void pool_push(void);
static omp_lock_t lock;  // expect: duplicated-static
void CAT(PREFIX, init)(void) { omp_init_lock(&lock); }
void CAT(PREFIX, gemm)(void) {
    omp_set_lock(&lock);
    pool_push();
    omp_unset_lock(&lock);
}
