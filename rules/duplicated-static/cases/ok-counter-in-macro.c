#define DEFINE_TICK(name)                                \
    long name(void) {                                    \
        static long ticks; /* note: duplicated-static */ \
        return ++ticks;                                  \
    }

DEFINE_TICK(tick_fast)
DEFINE_TICK(tick_slow)
