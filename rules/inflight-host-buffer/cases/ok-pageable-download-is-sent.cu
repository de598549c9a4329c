// A copy to memory from `malloc` blocks.
#include <cstdlib>
#include <mpi.h>
#include <cuda_runtime.h>

struct Reducer {
    void* staging;
    void run(const float* device, int n, cudaStream_t stream);
};
static void download(void* to, const void* from, size_t bytes, cudaStream_t stream) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream);
}

void Reducer::run(const float* device, int n, cudaStream_t stream) {
    staging = malloc(n * 4);
    download(staging, device, n * 4, stream);
    MPI_Allreduce(MPI_IN_PLACE, staging, n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}
