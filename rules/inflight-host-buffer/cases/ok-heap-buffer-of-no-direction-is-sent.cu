#include <cstdlib>
#include <mpi.h>
#include <cuda_runtime.h>

void sum(float* device, int count, cudaStream_t stream) {
    float* staging = static_cast<float*>(malloc(count * sizeof(float)));
    cudaMemcpyAsync(staging, device, count * sizeof(float), cudaMemcpyDefault, stream);
    MPI_Allreduce(MPI_IN_PLACE, staging, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}
