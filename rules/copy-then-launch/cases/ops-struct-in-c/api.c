#include "backend.h"
void filter_signal(const float* c, float* v) {
    gpu_ops.load(c);  // expect: copy-then-launch
    gpu_ops.run(v);
}
