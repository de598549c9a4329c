__constant__ float affine[6];
struct Affine { static __device__ float map(float x) { return affine[0] * x + affine[2]; } };
template <class Map, class T> __global__ void warp(T* v) { v[threadIdx.x] = T(Map::map(v[threadIdx.x])); }
template <class T> static void caller(void* v, cudaStream_t s) { warp<Affine, T><<<1, 64, 0, s>>>(static_cast<T*>(v)); }

void warpAny(int depth, const float* m, void* v, cudaStream_t s) {
    using Fn = void (*)(void*, cudaStream_t);
    static const Fn table[] = {caller<short>, caller<int>, caller<float>};
    cudaMemcpyToSymbolAsync(affine, m, sizeof affine, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    table[depth](v, s);
}
