#include <vector>
#include <algorithm>
#include <hip/hip_runtime.h>

enum Lane { Compute, Copy };
struct Exec {
    hipStream_t s[2];
    Exec() { for (auto& x : s) hipStreamCreateWithFlags(&x, hipStreamNonBlocking); }
    void fence(Lane l = Compute) { hipStreamSynchronize(s[l]); }
};
void upload(float* d) {
    Exec ex;
    std::vector<float> v(1024, 1.f);
    hipHostRegister(v.data(), 4096, 0);
    hipMemcpyAsync(d, v.data(), 4096, hipMemcpyHostToDevice, ex.s[Copy]);
    ex.fence();
    std::fill(v.begin(), v.end(), 0.f);  // expect: inflight-host-buffer
    ex.fence(Copy);
    hipHostUnregister(v.data());
}
