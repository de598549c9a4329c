#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

int itemAfterNonBlockingCopy(const torch::Tensor& count) {
    auto options = torch::TensorOptions().dtype(torch::kInt32).pinned_memory(true);
    auto staged = torch::empty({1}, options);
    staged.copy_(count, /*non_blocking=*/true);
    return staged.item<int>();  // expect: inflight-host-buffer
}

int blockingCopy(const torch::Tensor& count) {
    auto staged = torch::empty({1}, torch::kInt32).pin_memory();
    staged.copy_(count);
    return staged.item<int>();
}

// PyTorch's allocator knows of its own copies, and not of those that it never saw.
void keptByTheAllocator(torch::Tensor& weights) {
    auto staged = torch::ones({64}).pin_memory();
    weights.copy_(staged, true);
}

void droppedUnderARawCopy(float* weights) {
    auto staged = torch::ones({64}).pin_memory();
    cudaMemcpyAsync(weights, staged.data_ptr<float>(), 256, cudaMemcpyHostToDevice, at::cuda::getCurrentCUDAStream());
}  // expect: inflight-host-buffer

int waitsThroughAnotherTensor(const torch::Tensor& count, const torch::Tensor& total) {
    auto staged = torch::empty({1}, torch::kInt32).pin_memory();
    staged.copy_(count, true);
    return total.item<int>() + staged.data_ptr<int>()[0];
}
