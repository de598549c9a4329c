#include <mutex>
#include <vector>

extern bool tracing;

template <typename T>
struct Queue {
    std::vector<T> items;

    void push(T item, int* pushed) {
        static std::mutex pushing;
        std::lock_guard<std::mutex> hold(pushing);
        items.push_back(item);
        if (tracing) ++*pushed;
    }
};

template struct Queue<int>;
template struct Queue<float>;
