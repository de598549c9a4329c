// The helper is given nothing, and reads the global that the kernel still writes.
#include <cstdio>
static float* g_x;
__global__ void step(float* x) { x[threadIdx.x] += 1; }
static void init() { cudaMallocManaged(&g_x, 256); }
static void launch() { step<<<1, 64>>>(g_x); }
static void dump() { for (int i = 0; i < 64; i++) printf("%f", g_x[i]); }
int main() { init(); launch();
  dump();  // expect: inflight-host-buffer
}
