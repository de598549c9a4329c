// Makes each kind of call, and prints those whose stream was not held. Then prints the size of a captured graph.
#include <cuda.h>

#include "common.h"

__global__ void nothing() {}

static int calls, held;

// Unless it was held, the work is over well within a millisecond.
template <class Work>
static void attempt(const char* name, cudaStream_t stream, Work work) {
    std::chrono::steady_clock::duration longest{};
    for (int round = 0; round < 4; ++round) {
        const auto start = std::chrono::steady_clock::now();
        work();
        cudaStreamSynchronize(stream);
        // The first round also loads the code.
        if (round > 0) longest = std::max(longest, std::chrono::steady_clock::now() - start);
    }
    ++calls;
    if (cudaGetLastError() == cudaSuccess && longest > std::chrono::milliseconds(2)) ++held;
    else std::printf("%s, ", name);
}

static void attemptAll(cudaStream_t stream, cudaGraphExec_t graph, char* device, char* host) {
#define ATTEMPT(name, on, ...) attempt(name, on, [&] { __VA_ARGS__; })
    const cudaLaunchConfig_t config = {1, 1, 0, stream, nullptr, 0};
    cudaFunction_t function;
    cudaGetFuncBySymbol(&function, (const void*)nothing);
    ATTEMPT("launch", stream, nothing<<<1, 1, 0, stream>>>());
    ATTEMPT("Ex launch", stream, cudaLaunchKernelEx(&config, nothing));
    ATTEMPT("cooperative launch", stream, cudaLaunchCooperativeKernel((const void*)nothing, 1, 1, nullptr, 0, stream));
    ATTEMPT("graph launch", stream, cudaGraphLaunch(graph, stream));
    ATTEMPT("driver launch", stream, cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
    ATTEMPT("upload", stream, cudaMemcpyAsync(device, host, 64, cudaMemcpyHostToDevice, stream));
    ATTEMPT("default copy", stream, cudaMemcpyAsync(host, device, 64, cudaMemcpyDefault, stream));
    ATTEMPT("2D copy", stream, cudaMemcpy2DAsync(device, 32, host, 32, 16, 2, cudaMemcpyHostToDevice, stream));
    ATTEMPT("memset", stream, cudaMemsetAsync(device, 0, 64, stream));
    ATTEMPT("blocking copy", nullptr, cudaMemcpy(host, device, 64, cudaMemcpyDeviceToHost));
    ATTEMPT("blocking memset", nullptr, cudaMemset(device, 0, 64));
}

int main() {
    char *device, *host;
    cudaMalloc(&device, 64);
    cudaMallocHost(&host, 64);
    cudaStream_t stream, forked, other;
    for (cudaStream_t* made : {&stream, &forked, &other}) cudaStreamCreateWithFlags(made, cudaStreamNonBlocking);
    cudaEvent_t event;
    cudaEventCreate(&event);

    // The first hold of all comes during this capture, on a stream outside it.
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    nothing<<<1, 1, 0, stream>>>();
    nothing<<<1, 1, 0, other>>>();
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(forked, event);
    cudaMemsetAsync(device, 0, 64, forked);
    cudaEventRecord(event, forked);
    cudaStreamWaitEvent(stream, event);
    cudaMemcpyAsync(host, device, 64, cudaMemcpyDeviceToHost, stream);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return 1;
    size_t nodes = 0;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphInstantiate(&executable, graph);

    attemptAll(stream, executable, device, host);
    std::thread([&] { attemptAll(nullptr, executable, device, host); }).join();
    cudaDeviceReset();
    attempt("launch after a reset", nullptr, [] { nothing<<<1, 1>>>(); });
    std::printf("%d of %d calls held, %zu graph nodes\n", held, calls, nodes);
}
