#include <mutex>
#include <shared_mutex>
using Guard = std::unique_lock<std::shared_mutex>;
static std::shared_mutex tableLock;
__constant__ int table[16];
__global__ void look(int* v) { v[threadIdx.x] = table[v[threadIdx.x] & 15]; }

void lookUp(const int* t, int* v) {
    Guard guard{tableLock};
    cudaMemcpyToSymbol(table, t, sizeof table);
    look<<<1, 64>>>(v);
}
