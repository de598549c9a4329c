#include <omp.h>

extern double grand_total;

#define DEFINE_ADD(name, type)                                    \
    void name(type value) {                                       \
        static omp_lock_t adding; /* expect: duplicated-static */ \
        static int set_up = 0;                                    \
        if (!set_up) {                                            \
            omp_init_lock(&adding);                               \
            set_up = 1;                                           \
        }                                                         \
        omp_set_lock(&adding);                                    \
        grand_total += value;                                     \
        omp_unset_lock(&adding);                                  \
    }

DEFINE_ADD(add_f32, float)
DEFINE_ADD(add_f64, double)
