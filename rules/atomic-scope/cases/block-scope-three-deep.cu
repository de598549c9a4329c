namespace detail {
template <class T> __device__ void add(T* p, T x) {
    atomicAdd_block(p, x);  // expect: atomic-scope
}
__device__ void tally(int* p) { add(p, 1); }
}
__device__ void visit(int x, int* total) { if (x > 0) detail::tally(total); }
__global__ void count(const int* v, int* total) { visit(v[blockIdx.x * 64 + threadIdx.x], total); }

void countAll(const int* v, int* total, int n) { count<<<(n + 63) / 64, 64>>>(v, total); }
