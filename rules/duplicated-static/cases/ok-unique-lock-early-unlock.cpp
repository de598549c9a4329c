#include <mutex>
#include <vector>
int lastSize;
template <class T> void add(T v) {
    static std::mutex m;
    static std::vector<T> all;
    std::unique_lock<std::mutex> g(m);
    all.push_back(v);
    g.unlock();
    lastSize = sizeof(T);
}
int main() { add(1); add(1.0); }
