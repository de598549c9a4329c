// Each new Grid overwrites the width of the earlier ones.
__constant__ int c_width;
__global__ void number(int* v) { v[threadIdx.x] = threadIdx.x % c_width; }
struct Grid {
    explicit Grid(int w) {
        cudaMemcpyToSymbol(c_width, &w, sizeof w);  // expect: copy-then-launch
    }
    void fill(int* v) const { number<<<1, 64>>>(v); }
};

extern "C" Grid* grid_create(int width) { return new Grid(width); }
extern "C" void grid_fill(const Grid* grid, int* v) { grid->fill(v); }
