// MATLAB's calls take turns, but each grid uploads its table only when it sets up, and a second grid replaces it.
#include "mex.h"

__constant__ float table[64];
__global__ void spread(float* cells) { cells[threadIdx.x] *= table[threadIdx.x]; }

class Grid {
public:
    void run(int size) {
        prepare(size);  // expect: copy-then-launch
        spread<<<1, 64>>>(cells_);
        cudaDeviceSynchronize();
    }

private:
    void prepare(int size) {
        if (prepared_) {
            if (size == size_) return;
            cudaFree(cells_);
        }
        cudaMalloc(&cells_, size * sizeof(float));
        cudaMemcpyToSymbol(table, table_, sizeof table_);
        size_ = size;
        prepared_ = true;
    }

    bool prepared_ = false;
    int size_ = 0;
    float table_[64];
    float* cells_;
};

static Grid grids[4];

void mexFunction(int, mxArray*[], int, const mxArray* inputs[]) {
    grids[(int)mxGetScalar(inputs[0])].run((int)mxGetScalar(inputs[1]));
}
