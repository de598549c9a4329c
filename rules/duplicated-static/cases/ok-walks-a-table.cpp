#include <map>
#include <mutex>
#include <vector>
int primes[] = {2, 3, 5, 0};
std::map<int, int> widths = {{1, 2}};
template <class T> void fill() {
    static std::mutex m;
    static std::vector<T> own;
    std::lock_guard<std::mutex> g(m);
    for (int* p = primes; *p; ++p) own.push_back(*p);
    for (auto it = widths.begin(); it != widths.end(); ++it) own.push_back(it->second);
}
void f() { fill<int>(); fill<char>(); }
