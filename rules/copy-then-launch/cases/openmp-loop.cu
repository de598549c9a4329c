__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

int main() {
    int* v;
    cudaMalloc(&v, 16 * 64 * sizeof(int));
#pragma omp parallel for
    for (int r = 0; r < 16; ++r) {
        cudaMemcpyToSymbol(row, &r, sizeof r);  // expect: copy-then-launch
        label<<<1, 64>>>(v + r * 64);
    }
    cudaDeviceSynchronize();
}
