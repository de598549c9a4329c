#include <mutex>
#include <vector>
std::vector<int> queues[4];
template <int Level> void post(int job) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    queues[Level].push_back(job);
}
template void post<0>(int);
template void post<1>(int);
