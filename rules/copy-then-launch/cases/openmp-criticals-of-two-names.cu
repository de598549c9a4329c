__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

void labelFirst(int r, int* v) {
#pragma omp critical(first)
    {
        cudaMemcpyToSymbol(row, &r, sizeof r);  // expect: copy-then-launch
        label<<<1, 64>>>(v);
    }
}

void labelSecond(int r, int* v) {
#pragma omp critical(second)
    {
        cudaMemcpyToSymbol(row, &r, sizeof r);  // expect: copy-then-launch
        label<<<1, 64>>>(v);
    }
}
