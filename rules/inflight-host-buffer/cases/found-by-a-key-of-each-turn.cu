#include <cuda_runtime.h>
#include <cstring>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

class Table {
public:
    Table() {
        cudaMallocHost(&host, 256);
        cudaMalloc(&device, 256);
    }
    void fill(const void* data) { memcpy(host, data, 256); }
    void send(cudaStream_t stream) { cudaMemcpyAsync(device, host, 256, cudaMemcpyHostToDevice, stream); }

private:
    char* host;
    char* device;
};

class Tables {
public:
    Table& named(const std::string& name) const {
        auto found = tables.find(name);
        if (found == tables.end()) throw std::out_of_range(name);
        return *found->second;
    }

private:
    std::map<std::string, std::unique_ptr<Table>> tables;
};

struct Step {
    std::string name;
};

void sendAll(Tables& tables, const std::vector<Step*>& steps, const void* data, cudaStream_t stream) {
    for (const auto& step : steps) {
        auto& table = tables.named(step->name);
        table.fill(data);
        table.send(stream);
    }
    cudaStreamSynchronize(stream);
}

void resend(Tables& tables, const std::string& name, const std::vector<const void*>& versions, cudaStream_t stream) {
    for (const void* data : versions) {
        auto& table = tables.named(name);
        table.fill(data);  // expect: inflight-host-buffer
        table.send(stream);
    }
    cudaStreamSynchronize(stream);
}
