template <bool Single> __device__ void add(int* p, int v) {
    if constexpr (Single) atomicAdd_block(p, v);
    else atomicAdd(p, v);
}
template <bool Single> static __global__ void count(const int* in, int n, int* total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) add<Single>(total, in[i]);
}
void countAll(const int* in, int n, int* total) {
    if (n <= 256) count<true><<<1, 256>>>(in, n, total);
    else count<false><<<(n + 255) / 256, 256>>>(in, n, total);
}
