// One loop posts a receive for each neighbour, and another unpacks them all before the wait.
#include <mpi.h>
#include <vector>
__global__ void unpack(const double* h, double* f) { f[threadIdx.x] = h[threadIdx.x]; }
struct Halo { double* recv[2]; int peer[2]; MPI_Request req[2]; cudaStream_t s;
  void post() { for (int i = 0; i < 2; i++) MPI_Irecv(recv[i], 64, MPI_DOUBLE, peer[i], 0, MPI_COMM_WORLD, &req[i]); }
  void finish() { MPI_Waitall(2, req, MPI_STATUSES_IGNORE); }
  void apply(double* f) { for (int i = 0; i < 2; i++) unpack<<<1, 64, 0, s>>>(recv[i], f + 64 * i); }
};
void step(Halo& h, double* f) {
    h.post();
    h.apply(f);  // expect: inflight-host-buffer
    h.finish();
    cudaStreamSynchronize(h.s);
}
