#include <cuda_runtime.h>
#include <omp.h>

__constant__ int workers;

__global__ void split(float* data) { data[threadIdx.x] /= workers; }

void run(float* data) {
  int count = omp_get_max_threads();
  cudaMemcpyToSymbol(workers, &count, sizeof(count));
  split<<<1, 256>>>(data);
}
