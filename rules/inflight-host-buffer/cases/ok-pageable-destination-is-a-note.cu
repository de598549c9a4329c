#include <vector>

int fetch(const int* d, cudaStream_t s) {
    std::vector<int> v(4);
    int count;
    cudaMemcpyAsync(v.data(), d, 16, cudaMemcpyDeviceToHost, s);
    cudaMemcpyAsync(&count, d + 4, 4, cudaMemcpyDeviceToHost, s);
    return v[0] + count;
}
