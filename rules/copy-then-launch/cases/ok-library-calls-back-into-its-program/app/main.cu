// The library's other users cannot make a `Rotation`.
#include "../jobs/job.h"

__constant__ float angle;
__global__ void turn(float* image) { image[0] *= angle; }

struct Rotation : Job {
    float* image;
    void work(float by) override {
        cudaMemcpyToSymbol(angle, &by, sizeof(by));
        turn<<<1, 1>>>(image);
    }
};

int main() { Rotation().start(1); }
