// No caller asks for the asynchronous upload before it clears the host's side.
#include <cstring>
#include <vector>

enum Command { Upload, UploadAsync, Clear };

static void control(float* host, float* device, std::vector<Command> commands, cudaStream_t stream) {
    for (auto& command : commands) {
        if (command == Upload) cudaMemcpy(device, host, 256, cudaMemcpyHostToDevice);
        else if (command == UploadAsync) cudaMemcpyAsync(device, host, 256, cudaMemcpyHostToDevice, stream);
        else if (command == Clear) std::memset(host, 0, 256);  // note: inflight-host-buffer
    }
}

int main() {
    float *host, *device;
    cudaMallocHost(&host, 256);
    cudaMalloc(&device, 256);
    control(host, device, {Clear, Upload}, 0);
}
