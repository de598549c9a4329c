#include <map>
#include <mutex>
long totals[2], calls;
std::map<int, long> byLevel;
template <class T, int Level> void add(T v) {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    totals[Level] += v;
}
template <int Level> void note() {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    byLevel[Level]++;
}
template <int Level> void count() {
    static std::mutex m; // expect: duplicated-static
    std::lock_guard<std::mutex> g(m);
    if (Level == 0) calls++; else calls += 2;
}
void f() { add<int, 0>(1); add<char, 0>(1); note<0>(); note<1>(); count<0>(); count<1>(); }
