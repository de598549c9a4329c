// Each thread of the team has its own buffer in the table.
#include <omp.h>
__global__ void stage(const float* in, float* work) { work[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void finish(const float* work, float* out) { out[threadIdx.x] = work[255 - threadIdx.x]; }
static float* work[8];
int main() {
    float* rows;
    cudaMalloc(&rows, 8 * 1024);
    for (int t = 0; t < 8; ++t) cudaMalloc(&work[t], 1024);
#pragma omp parallel num_threads(8)
    {
        const int t = omp_get_thread_num();
        stage<<<1, 256>>>(rows + 256 * t, work[t]);
        finish<<<1, 256>>>(work[t], rows + 256 * t);
    }
}
