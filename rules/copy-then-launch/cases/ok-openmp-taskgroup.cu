__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

int main(int argc, char**) {
    int* v;
    cudaMalloc(&v, 64 * sizeof(int));
#pragma omp taskgroup
    {
        cudaMemcpyToSymbol(row, &argc, sizeof argc);
        label<<<1, 64>>>(v);
    }
}
