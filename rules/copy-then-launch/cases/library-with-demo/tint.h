#pragma once
#define TINT_API __attribute__((visibility("default")))
TINT_API void tint(float hue, float* v);
