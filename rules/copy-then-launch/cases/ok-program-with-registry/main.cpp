#include <cuda_runtime.h>

void blur(float, float*);
static const struct { const char* name; void (*run)(float, float*); } benches[] = {{"blur", blur}};
int main() {
    float* d;
    cudaMalloc((void**)&d, 4);
    for (auto& [name, run] : benches)
        for (int i = 1; i < 9; ++i) run(i, d);
}
