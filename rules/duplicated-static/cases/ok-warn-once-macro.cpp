// One flag for each call site is the purpose, and nothing shared is changed.
#include <cstdio>

extern bool verbose;

#define WARN_ONCE(text)                              \
    do {                                             \
        static bool warned = false;                  \
        if (!warned) {                               \
            if (verbose) std::fprintf(stderr, text); \
            warned = true;                           \
        }                                            \
    } while (0)

void slow() { WARN_ONCE("slow path"); }
void old() { WARN_ONCE("deprecated"); }
