// Two tasks are started one by one, each with a fixed GPU.
#include <future>
__global__ void k(int* n) { atomicAdd(n, 1); }  // expect: atomic-scope
void run() { int* n; cudaMallocManaged(&n, 4); auto job = [n](int g) { cudaSetDevice(g); k<<<4, 64>>>(n); cudaDeviceSynchronize(); };
  auto a = std::async(std::launch::async, job, 0); auto b = std::async(std::launch::async, job, 1); a.get(); b.get(); }
