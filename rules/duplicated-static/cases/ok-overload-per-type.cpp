#include <mutex>
#include <vector>
static std::vector<float> floats;
static std::vector<int> ints;
static void store(float v) { floats.push_back(v); }
static void store(int v) { ints.push_back(v); }
template <class T> void keep(T v) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    store(v);
}
template void keep<float>(float);
template void keep<int>(int);
