int total;
template <class T> void add(T v) {
    static int word; // expect: duplicated-static
    while (__atomic_exchange_n(&word, 1, __ATOMIC_ACQUIRE)) {}
    total += v;
    __atomic_store_n(&word, 0, __ATOMIC_RELEASE);
}
template <class T> void sub(T v) {
    static int word; // expect: duplicated-static
    while (!__sync_bool_compare_and_swap(&word, 0, 1)) {}
    total -= v;
    __sync_bool_compare_and_swap(&word, 1, 0);
}
void f() { add(1); add('a'); sub(1); sub('a'); }
