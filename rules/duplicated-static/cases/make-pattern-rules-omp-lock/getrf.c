#include <omp.h>

int slot_take(void);
static omp_lock_t lock;  // expect: duplicated-static
__attribute__((constructor)) static void setup(void) { omp_init_lock(&lock); }
#define LOCK(l) omp_set_lock(l)
#define UNLOCK(l) omp_unset_lock(l)
int CNAME(void) {
    LOCK(&lock);
    int slot = slot_take();
    UNLOCK(&lock);
    return slot;
}
