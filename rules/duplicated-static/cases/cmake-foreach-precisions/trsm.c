#define CAT_(a, b) a##b
#define CAT(a, b) CAT_(a, b)
void pool_push(int);
static volatile int busy;  // expect: duplicated-static
void CAT(PREFIX, trsm)(int n) {
    while (__sync_lock_test_and_set(&busy, 1)) {}
    pool_push(n);
    __sync_lock_release(&busy);
}
