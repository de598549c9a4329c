__constant__ float gain;
__device__ float boosted(float x, float gain) { return x * gain; }
__global__ void amplify(float* v, float gain) {
    v[threadIdx.x] = boosted(v[threadIdx.x], gain);
}

void amplifyBy(float g, float* v) {
    cudaMemcpyToSymbol(gain, &g, sizeof g);
    amplify<<<1, 64>>>(v, g);
}
