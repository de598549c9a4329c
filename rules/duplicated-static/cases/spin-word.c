extern unsigned queue_depth;

#define DEFINE_PUSH(suffix)                                        \
    void push_##suffix(void) {                                     \
        static volatile int taken; /* expect: duplicated-static */ \
        while (__sync_lock_test_and_set(&taken, 1)) {              \
        }                                                          \
        queue_depth++;                                             \
        __sync_lock_release(&taken);                               \
    }

DEFINE_PUSH(left)
DEFINE_PUSH(right)
