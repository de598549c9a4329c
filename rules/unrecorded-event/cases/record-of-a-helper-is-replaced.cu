// `filter` needs the score, and its own record replaces the one that stood for it.
#include <cuda_runtime.h>

__global__ void rate(float* score) { score[0] = 1; }
__global__ void build(float* mask) { mask[0] = 1; }
__global__ void apply(const float* mask, float* image) { image[0] *= mask[0]; }

struct Filter {
    cudaStream_t side, masks, images;
    cudaEvent_t done;
    float *score, *mask;
    void evaluate() {
        rate<<<1, 1, 0, side>>>(score);
        cudaEventRecord(done, side);
    }
    void filter(float* image) {
        evaluate();
        build<<<1, 1, 0, masks>>>(mask);
        cudaEventRecord(done, masks);
        cudaStreamWaitEvent(images, done, 0);  // expect: unrecorded-event
        apply<<<1, 1, 0, images>>>(score, image);
    }
};
