#define BLOCK_ID blockIdx.x
__device__ int* rowOf(int* table) { return table + BLOCK_ID * 256; }

__global__ void histogram(const unsigned char* px, int* table) {
    int* mine = rowOf(table);
    atomicAdd_block(&mine[px[BLOCK_ID * 64 + threadIdx.x]], 1);
}

void count(const unsigned char* px, int* table) {
    histogram<<<32, 64>>>(px, table);
}
