typedef long LONG;
LONG InterlockedCompareExchange(volatile LONG* target, LONG value, LONG expected);
LONG InterlockedExchange(volatile LONG* target, LONG value);
void Sleep(unsigned milliseconds);
int total;
#define ADD(n, T) void add_##n(T v) { \
    static volatile LONG busy; /* expect: duplicated-static */ \
    while (InterlockedCompareExchange(&busy, 1, 0) != 0) Sleep(0); total += v; InterlockedExchange(&busy, 0); }
ADD(i, int)
ADD(s, short)
