// The list of commands decides which branch runs, and this one never asks for the memset.
#include <cuda_runtime.h>
#include <vector>

enum Command { Clear, Upload };

static void control(std::vector<Command> commands, float* data, const float* host, cudaStream_t stream) {
    for (auto& command : commands) {
        if (command == Clear) cudaMemset(data, 0, 1024);  // note: stray-default-stream
        else if (command == Upload) cudaMemcpyAsync(data, host, 1024, cudaMemcpyHostToDevice, stream);
    }
}

void upload(float* data, const float* host, cudaStream_t stream) { control({Upload}, data, host, stream); }
