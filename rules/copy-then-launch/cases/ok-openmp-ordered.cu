__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

int main(int argc, char**) {
    int* v;
    cudaMalloc(&v, 64 * sizeof(int));
#pragma omp parallel for ordered
    for (int r = 0; r < argc; ++r) {
#pragma omp ordered
        {
            cudaMemcpyToSymbol(row, &r, sizeof r);
            label<<<1, 64>>>(v);
        }
    }
}
