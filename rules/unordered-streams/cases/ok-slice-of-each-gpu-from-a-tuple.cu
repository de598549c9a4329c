// Each GPU downloads its own part of the result, whose bounds come out of a tuple.
#include <tuple>
#include <vector>

void gather(float* all, float** parts, const std::vector<std::tuple<int, int>>& plan) {
    int first, count;
    for (int gpu = 0; gpu < (int)plan.size(); gpu++) {
        cudaSetDevice(gpu);
        std::tie(first, count) = plan[gpu];
        cudaMemcpyAsync(all + first, parts[gpu], count * sizeof(float), cudaMemcpyDeviceToHost);
    }
    for (int gpu = 0; gpu < (int)plan.size(); gpu++) {
        cudaSetDevice(gpu);
        cudaDeviceSynchronize();
    }
}
