#include <cuda_runtime.h>

__global__ void histogram(float* per_block_histograms, const unsigned* partition_offsets, const unsigned* column_offsets,
                          const unsigned char* binned_values, const int* row_indices, int columns_in_partition) {
    const unsigned partition_start = partition_offsets[blockIdx.x];
    const int bins_in_all_partitions = partition_offsets[gridDim.x];
    float* own = per_block_histograms + (blockIdx.y * bins_in_all_partitions + partition_start) * 2;
    float* column = own + (column_offsets[threadIdx.x + partition_offsets[blockIdx.x + 1]] << 1);
    const int row = row_indices[threadIdx.y + blockIdx.y * blockDim.y];
    const unsigned bin = binned_values[row * columns_in_partition + threadIdx.x];
    atomicAdd_block(column + (bin << 1), 1.0f);
}

void build(float* histograms, const unsigned* partitions, const unsigned* columns, const unsigned char* values,
           const int* rows, int wide, int tall) {
    histogram<<<dim3(wide, tall), dim3(32, 8)>>>(histograms, partitions, columns, values, rows, 32);
}
