struct BlockScope { static __device__ void add(int* p, int v) {
    atomicAdd_block(p, v);  // expect: atomic-scope
} };
struct DeviceScope { static __device__ void add(int* p, int v) { atomicAdd(p, v); } };
template <class P> __global__ void count(const int* in, int* total) {
    P::add(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}
void countAll(const int* in, int* total, bool fast) {
    if (fast) count<BlockScope><<<64, 128>>>(in, total);
    else count<DeviceScope><<<64, 128>>>(in, total);
}
