#include <mutex>
__constant__ double weight;
template <class T> __global__ void weigh(T* v) { v[threadIdx.x] *= weight; }

template <class T> void weighAll(double w, T* v) {
    static std::mutex lock;  // allow: duplicated-static
    std::lock_guard<std::mutex> guard(lock);
    cudaMemcpyToSymbol(weight, &w, sizeof w);  // expect: copy-then-launch
    weigh<<<1, 64>>>(v);
}
template void weighAll<float>(double, float*);
template void weighAll<double>(double, double*);
