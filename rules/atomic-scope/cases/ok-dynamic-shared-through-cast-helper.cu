#include <cuda/atomic>

template <class T> struct SharedMemory {
    __device__ operator T*() { extern __shared__ char raw[]; return reinterpret_cast<T*>(raw); }
};
template <class T> __device__ void bump(T* p) {
    cuda::atomic_ref<T, cuda::thread_scope_block> ref(*p);
    ref.fetch_add(1);
}
__global__ void hist(const int* in, int* out) {
    int* bins = SharedMemory<int>();
    bins[threadIdx.x] = 0;
    __syncthreads();
    bump(&bins[in[blockIdx.x * 64 + threadIdx.x] & 63]);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
void run(const int* in, int* out) { hist<<<32, 64, 256>>>(in, out); }
