// The libraries' loads and searches only read the buffers that both launches are given.
#include <cub/cub.cuh>
#include <mma.h>
#include <cooperative_groups/memcpy_async.h>
__global__ void k(float* in, half* m, float* y) { float v[4]; __shared__ float sm[64]; using L = cub::BlockLoad<float, 64, 4>; __shared__ typename L::TempStorage t; L(t).Load(in, v); nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 16, 16, 16, half, nvcuda::wmma::row_major> f; nvcuda::wmma::load_matrix_sync(f, m, 16);
 cooperative_groups::memcpy_async(cooperative_groups::this_thread_block(), sm, in, 256); y[threadIdx.x] = v[0] + *thrust::lower_bound(thrust::seq, in, in + 4, 1.f); }
void go(float* in, half* m, float* y, float* z) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); k<<<1, 64, 0, a>>>(in, m, y); k<<<1, 64, 0, b>>>(in, m, z); cudaDeviceSynchronize(); }
