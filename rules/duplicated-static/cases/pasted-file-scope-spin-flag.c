#include <stdatomic.h>

static long total;
#define ADDER(T) \
    static atomic_flag busy_##T = ATOMIC_FLAG_INIT; /* expect: duplicated-static */ \
    void add_##T(T x) { \
        while (atomic_flag_test_and_set(&busy_##T)) {} \
        total += x; \
        atomic_flag_clear(&busy_##T); \
    }
ADDER(int)
ADDER(short)
