#pragma once
#include <cuda.h>
typedef struct { CUdeviceptr data; CUstream io; CUevent ready; } Image;
typedef struct { void (*run)(Image*, CUdeviceptr, CUstream); } Filter;
extern const Filter filters[2];
#define READY(i) ((i)->ready)
