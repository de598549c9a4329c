#include <mutex>
int* workers;
template <class T> void run() {
    static std::once_flag started; // expect: duplicated-static
    auto start = [] { workers = new int[4]; };
    std::call_once(started, start);
}
void f() { run<int>(); run<char>(); }
