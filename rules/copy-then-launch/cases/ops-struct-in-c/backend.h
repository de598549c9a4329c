#pragma once
struct ops { void (*load)(const float*); void (*run)(float*); };
#ifdef __cplusplus
extern "C" {
#endif
extern const struct ops gpu_ops;
#ifdef __cplusplus
}
#endif
