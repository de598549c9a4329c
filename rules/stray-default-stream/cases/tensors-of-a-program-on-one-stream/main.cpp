#include <torch/types.h>

void clear(torch::Tensor data);

int main() { clear(torch::ones({1}, torch::kCUDA)); }
