#include <mutex>
#include <vector>
std::mutex big;
std::vector<int> all;
template <class T> static void addLocked(T v) {
    static std::mutex m;
    static T last;
    std::lock_guard<std::mutex> g(m);
    last = v; all.push_back(int(v));
}
void addF(float v) { std::lock_guard<std::mutex> g(big); addLocked(v); }
void addD(double v) { std::lock_guard<std::mutex> g(big); addLocked(v); }
