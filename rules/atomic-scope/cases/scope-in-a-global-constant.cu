// The kernel names the scope only through a constant.
#include <cuda/atomic>
constexpr auto kScope = cuda::thread_scope_block;
__global__ void k(int* g) {
  cuda::atomic_ref<int, kScope>{*g}.fetch_add(1);  // expect: atomic-scope
}
void run(int* p, int n) { k<<<(n + 63) / 64, 64>>>(p); }
