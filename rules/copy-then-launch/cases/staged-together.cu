// Symbols staged together make one finding.
__constant__ float low, high;
__global__ void clampAll(float* v) { v[threadIdx.x] = fminf(high, fmaxf(low, v[threadIdx.x])); }
static void loadRange(float a, float b) {
    cudaMemcpyToSymbol(low, &a, sizeof a);
    cudaMemcpyToSymbol(high, &b, sizeof b);
}
struct Launch { void operator()(float* v) const { clampAll<<<1, 64>>>(v); } };

void clampTo(float a, float b, float* v) {
    loadRange(a, b);  // expect: copy-then-launch
    Launch{}(v);
}
