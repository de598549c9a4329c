#include <mutex>
#include <vector>
long total, calls;
template <class T> void add(T v) {
    static std::mutex m;
    static std::vector<T> seen;
    std::lock_guard<std::mutex> g(m);
    seen.push_back(v);
#pragma omp critical(totals)
    { total += sizeof(T); }
#pragma omp atomic
    calls++;
}
template void add<int>(int);
template void add<float>(float);
