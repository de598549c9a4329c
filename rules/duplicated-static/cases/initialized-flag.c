#include <stdlib.h>

double* scratch;

#define DEFINE_SCALE(name, type)                                    \
    type name(type x) {                                             \
        static int initialized = 0; /* expect: duplicated-static */ \
        if (!initialized) {                                         \
            scratch = calloc(1024, sizeof *scratch);                \
            initialized = 1;                                        \
        }                                                           \
        return (type)(x * scratch[0]);                              \
    }

DEFINE_SCALE(scale_f32, float)
DEFINE_SCALE(scale_f64, double)
