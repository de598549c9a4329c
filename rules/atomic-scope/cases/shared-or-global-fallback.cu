__global__ void groupBy(const int* keys, int* table, bool fits) {
    __shared__ int local[64];
    local[threadIdx.x] = 0;
    __syncthreads();
    int* target = fits ? local : table;
    atomicAdd_block(&target[keys[blockIdx.x * 64 + threadIdx.x]], 1);  // expect: atomic-scope
    __syncthreads();
    if (fits) atomicAdd(&table[threadIdx.x], local[threadIdx.x]);
}
void aggregate(const int* keys, int* table, int cardinality) {
    groupBy<<<128, 64>>>(keys, table, cardinality <= 64);
}
