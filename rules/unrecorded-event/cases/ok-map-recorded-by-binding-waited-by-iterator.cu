#include <map>
#include <cuda_runtime.h>

__global__ void part(float* p) { *p = 1; }
__global__ void sum(float* p) { p[9] = p[0] + p[1]; }
class Join {
    std::map<cudaStream_t, cudaEvent_t> lanes_;
public:
    void add(cudaStream_t s) { cudaEventCreate(&lanes_[s]); }
    void run(float* p, cudaStream_t out) {
        int i = 0;
        for (auto& [s, e] : lanes_) {
            part<<<1, 1, 0, s>>>(p + i++);
            cudaEventRecord(e, s);
        }
        for (auto it = lanes_.begin(); it != lanes_.end(); ++it) cudaStreamWaitEvent(out, it->second);
        sum<<<1, 1, 0, out>>>(p);
    }
};
