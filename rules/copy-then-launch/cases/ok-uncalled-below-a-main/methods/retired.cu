__constant__ float weight;

__global__ void scale(float* data) { data[threadIdx.x] *= weight; }

void scaleAll(float* data, float by) {
    cudaMemcpyToSymbol(weight, &by, sizeof by);
    scale<<<1, 64>>>(data);
}
