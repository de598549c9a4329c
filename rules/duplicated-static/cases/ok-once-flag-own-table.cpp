#include <mutex>

extern int tableScale;

template <typename T>
const T* table() {
    static std::once_flag filled;
    static T values[16];
    std::call_once(filled, [] {
        for (int i = 0; i < 16; ++i) values[i] = T(i * tableScale);
    });
    return values;
}

template const float* table<float>();
template const double* table<double>();
