// The lists of addresses are read before the call returns.
#include <vector>
#include <cuda_runtime.h>

struct Move { void *from, *to; size_t bytes; };

void start(const std::vector<Move>& moves, cudaStream_t stream) {
    std::vector<void*> sources, targets;
    std::vector<size_t> sizes;
    for (const Move& move : moves) {
        sources.push_back(move.from);
        targets.push_back(move.to);
        sizes.push_back(move.bytes);
    }
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    size_t first = 0;
    cudaMemcpyBatchAsync(targets.data(), sources.data(), sizes.data(), moves.size(), &attributes, &first, 1, stream);
}
