#include <mutex>

thread_local int depth;
int calls;
const int kStep = 2;

template <typename T>
T next() {
    static std::mutex stepping;
    static T value;
    T result;
    {
        std::lock_guard<std::mutex> hold(stepping);
        ++depth;
        result = value += kStep;
    }
    ++calls;
    return result;
}

template int next<int>();
template long next<long>();
