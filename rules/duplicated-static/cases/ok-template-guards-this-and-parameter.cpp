#include <mutex>

template <class T> struct Sum {
    T value{};
    void add(T& from) {
        static std::mutex m;
        std::lock_guard<std::mutex> g(m);
        value += from;
        from = T();
    }
};
template struct Sum<int>;
template struct Sum<float>;
