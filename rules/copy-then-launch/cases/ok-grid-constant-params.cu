struct Params { float m[6]; };
__global__ void warp(float* v, const __grid_constant__ Params p) { v[threadIdx.x] *= p.m[0]; }
template <class... A> static void launch(void (*k)(A...), cudaStream_t s, A... a) {
    k<<<1, 64, 0, s>>>(a...);
}

void warpAll(const float* m, float* v, cudaStream_t s) {
    Params p;
    for (int i = 0; i < 6; ++i) p.m[i] = m[i];
    launch(warp, s, v, p);
}
