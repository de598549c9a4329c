#include <hip/hip_runtime.h>
#include <mpi.h>
#include <vector>

__global__ void pack(const float* grid, float* halo) { halo[threadIdx.x] = grid[threadIdx.x]; }
__global__ void unpack(const float* halo, float* grid) { grid[threadIdx.x] = halo[threadIdx.x]; }

static void post(float* halo, MPI_Comm comm) { MPI_Send(halo, 256, MPI_FLOAT, 1, 0, comm); }

void sentByHelper(const float* grid, float* halo, MPI_Comm comm, hipStream_t s) {
    hipLaunchKernelGGL(pack, 1, 256, 0, s, grid, halo);
    post(halo, comm);  // expect: inflight-host-buffer
}

void receivedOverWhatIsRead(float* grid, float* halo, MPI_Comm comm, hipStream_t s) {
    unpack<<<1, 256, 0, s>>>(halo, grid);
    MPI_Recv(halo, 256, MPI_FLOAT, 1, 0, comm, MPI_STATUS_IGNORE);  // expect: inflight-host-buffer
}

void downloadSent(const float* halo, MPI_Comm comm, hipStream_t s) {
    float* host;
    hipHostMalloc(&host, 1024);
    hipMemcpyAsync(host, halo, 1024, hipMemcpyDeviceToHost, s);
    MPI_Allreduce(MPI_IN_PLACE, host, 256, MPI_FLOAT, MPI_SUM, comm);  // expect: inflight-host-buffer
}

void packedWhileSent(const float* grid, float* halo, MPI_Comm comm, hipStream_t s) {
    MPI_Request request;
    MPI_Isend(halo, 256, MPI_FLOAT, 1, 0, comm, &request);
    pack<<<1, 256, 0, s>>>(grid, halo);  // expect: inflight-host-buffer
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void waitsForTheOtherRequest(float* grid, float* left, float* right, MPI_Comm comm, hipStream_t s) {
    MPI_Request requests[2];
    MPI_Irecv(left, 256, MPI_FLOAT, 0, 0, comm, &requests[0]);
    MPI_Irecv(right, 256, MPI_FLOAT, 1, 0, comm, &requests[1]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    hipDeviceSynchronize();
    unpack<<<1, 256, 0, s>>>(left, grid);
    unpack<<<1, 256, 0, s>>>(right, grid);  // expect: inflight-host-buffer
}

struct Exchange {
    float *incoming, *grid;
    MPI_Request request;
    hipStream_t stream;
    void begin(MPI_Comm comm) { MPI_Irecv(incoming, 256, MPI_FLOAT, 1, 0, comm, &request); }
    void apply() { unpack<<<1, 256, 0, stream>>>(incoming, grid); }
    void step(MPI_Comm comm) {
        hipStreamSynchronize(stream);
        begin(comm);
        apply();  // expect: inflight-host-buffer
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
};

void bothRead(float* grid, float* halo, MPI_Comm comm, hipStream_t s) {
    unpack<<<1, 256, 0, s>>>(halo, grid);
    MPI_Request request;
    MPI_Isend(halo, 256, MPI_FLOAT, 1, 0, comm, &request);
    unpack<<<1, 256, 0, s>>>(halo, grid);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void interiorBesideHalos(float* grid, float* next, int rows, MPI_Comm comm, hipStream_t s) {
    std::vector<MPI_Request> requests(2);
    MPI_Irecv(grid, 256, MPI_FLOAT, 0, 0, comm, &requests[0]);
    MPI_Irecv(grid + rows * 256, 256, MPI_FLOAT, 1, 0, comm, &requests[1]);
    pack<<<1, 256, 0, s>>>(grid, next);
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
}

void keptInAList(float* grid, float* halo, MPI_Comm comm, hipStream_t s) {
    std::vector<MPI_Request> requests;
    MPI_Request request;
    MPI_Irecv(halo, 256, MPI_FLOAT, 0, 0, comm, &request);
    requests.push_back(request);
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
    unpack<<<1, 256, 0, s>>>(halo, grid);
}
