template <class T> __device__ void add(T* p, T x) { atomicAdd_block(p, x); }
__device__ void tally(int* bins, int x) { add(bins + (x & 63), 1); }
__global__ void histogram(const int* v, int* out) {
    extern __shared__ unsigned char raw[];
    int* bins = reinterpret_cast<int*>(raw);
    bins[threadIdx.x] = 0;
    __syncthreads();
    tally(bins, v[blockIdx.x * 64 + threadIdx.x]);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

void count(const int* v, int* out) { histogram<<<32, 64, 64 * sizeof(int)>>>(v, out); }
