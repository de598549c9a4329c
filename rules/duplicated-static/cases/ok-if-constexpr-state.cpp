#include <mutex>
#include <type_traits>
#include <vector>
std::vector<float> floats;
std::vector<double> doubles;
template <class T> void keep(T v) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    if constexpr (std::is_same_v<T, float>) floats.push_back(v);
    else doubles.push_back(v);
}
template void keep<float>(float);
template void keep<double>(double);
