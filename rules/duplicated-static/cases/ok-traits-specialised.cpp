#include <mutex>
static int planF, planD;
template <class T> struct Fft;
template <> struct Fft<float> { static void plan(int n) { planF = n; } };
template <> struct Fft<double> { static void plan(int n) { planD = n; } };
template <class T> void makePlan(int n) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    Fft<T>::plan(n);
}
template void makePlan<float>(int);
template void makePlan<double>(int);
