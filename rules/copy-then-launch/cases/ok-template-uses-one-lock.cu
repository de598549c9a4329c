#include <mutex>
inline std::mutex& weightLock() { static std::mutex m; return m; }
__constant__ double weight;
template <class T> __global__ void weigh(T* v) { v[threadIdx.x] *= weight; }

template <class T> void weighAll(double w, T* v) {
    auto& m = weightLock();
    std::lock_guard<std::mutex> guard(m);
    cudaMemcpyToSymbol(weight, &w, sizeof w);
    weigh<<<1, 64>>>(v);
}
template void weighAll<float>(double, float*);
template void weighAll<double>(double, double*);
