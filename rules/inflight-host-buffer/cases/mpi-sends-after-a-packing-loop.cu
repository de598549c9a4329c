// One loop packs a buffer for each neighbour, and another sends them with no wait between.
#include <mpi.h>
__global__ void pack(double* b, const double* f) { b[threadIdx.x] = f[threadIdx.x]; }
void run(double** b, const double* f, int n, cudaStream_t s, MPI_Request* r) {
  for (int i = 0; i < n; i++) pack<<<1, 64, 0, s>>>(b[i], f + i * 64);
  for (int i = 0; i < n; i++)
    MPI_Isend(b[i], 64, MPI_DOUBLE, i, 0, MPI_COMM_WORLD, &r[i]);  // expect: inflight-host-buffer
  MPI_Waitall(n, r, MPI_STATUSES_IGNORE);
}
