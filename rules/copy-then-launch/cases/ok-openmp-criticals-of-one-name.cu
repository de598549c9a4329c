__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

void labelFirst(int r, int* v) {
#pragma omp critical(rows)
    {
        cudaMemcpyToSymbol(row, &r, sizeof r);
        label<<<1, 64>>>(v);
    }
}

void labelSecond(int r, int* v) {
#pragma omp critical (rows)
    {
        cudaMemcpyToSymbol(row, &r, sizeof r);
        label<<<1, 64>>>(v);
    }
}
