#include <cuda/atomic>
template <class T> __global__ void total(const T* v, T* out) {
    __shared__ T partial;
    if (threadIdx.x == 0) partial = 0;
    __syncthreads();
    atomicAdd_block(&partial, v[blockIdx.x * 64 + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) {
        cuda::atomic_ref<T, cuda::thread_scope_block> ref{*out};  // expect: atomic-scope
        ref.fetch_add(partial, cuda::memory_order_relaxed);
    }
}

void sum(const int* v, int* out) { total<int><<<40, 64>>>(v, out); }
