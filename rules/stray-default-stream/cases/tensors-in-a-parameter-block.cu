// The tensors reach the kernel as fields of its one argument.
#include <torch/extension.h>

struct Job {
    const float* in;
    float* out;
};

__global__ void negate(Job job) { job.out[threadIdx.x] = -job.in[threadIdx.x]; }

void negated(torch::Tensor in, torch::Tensor out) {
    Job job = {};
    job.in = in.data_ptr<float>();
    job.out = out.data_ptr<float>();
    void* args[] = {&job};
    cudaLaunchKernel((void*)negate, 1, 256, args, 0, 0);  // expect: stray-default-stream
}
