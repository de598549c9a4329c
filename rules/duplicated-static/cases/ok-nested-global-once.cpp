#include <mutex>
int table[256];
static std::once_flag tableOnce;
static void buildTable() { for (int i = 0; i < 256; i++) table[i] = i * i; }
void ensureTable() { std::call_once(tableOnce, buildTable); }
template <class T> const T* scaled() {
    static std::once_flag once;
    static T own[256];
    std::call_once(once, [] { ensureTable(); for (int i = 0; i < 256; i++) own[i] = T(table[i]); });
    return own;
}
template const float* scaled<float>();
template const double* scaled<double>();
