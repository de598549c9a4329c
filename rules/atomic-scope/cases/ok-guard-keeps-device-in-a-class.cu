#include <cuda_runtime.h>

struct Place {
    static Place current();
    int index;
};

struct Visit {
    explicit Visit(const Place& wanted) : home(Place::current()) { cudaSetDevice(wanted.index); }
    ~Visit() { cudaSetDevice(home.index); }
    Place home;
};

__managed__ int total;

__global__ void tally() { atomicAdd(&total, 1); }
__global__ void clear(float* data) { data[threadIdx.x] = 0; }

void tallyTwice(float* other, const Place& helper) {
    tally<<<4, 64>>>();
    {
        Visit visit(helper);
        clear<<<1, 64>>>(other);
    }
    tally<<<4, 64>>>();
}
