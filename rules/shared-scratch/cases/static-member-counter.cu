#include <future>
#include <vector>
__global__ void count(const int* v, int* c) { atomicAdd(c, v[threadIdx.x]); }
struct Pool { static inline int* counter = nullptr; };
static int total(const int* v) { int r;
  cudaMemset(Pool::counter, 0, 4); // expect: shared-scratch
  count<<<1, 64>>>(v, Pool::counter); cudaMemcpy(&r, Pool::counter, 4, cudaMemcpyDeviceToHost); return r; }
int main() { cudaMalloc(&Pool::counter, 4); int* v; cudaMalloc(&v, 4096); std::vector<std::future<int>> f;
  for (int i = 0; i < 4; i++) f.push_back(std::async(std::launch::async, total, v + 64 * i));
  for (auto& x : f) x.get(); }
