// A component of a vector type is a number, although no header in sight says so.
#include <iostream>
__global__ void step(float3* x) { x[threadIdx.x].x += 1; }
int main() { float3* x; cudaMallocManaged((void**)&x, 768); step<<<1, 64>>>(x); cudaGetLastError();
  std::cout << x[0].x << std::endl;  // expect: inflight-host-buffer
}
