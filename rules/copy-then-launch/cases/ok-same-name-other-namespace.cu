namespace legacy { __constant__ float gain; }
namespace current {
__constant__ float gain = 2.0f;
__global__ void amplify(float* v) { v[threadIdx.x] *= gain; }
}

void amplifyBy(float g, float* v) {
    cudaMemcpyToSymbol(legacy::gain, &g, sizeof g);
    current::amplify<<<1, 64>>>(v);
}
