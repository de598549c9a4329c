#include <pthread.h>

int scale_calls;

#define REAL float
#define SCALE sscale
#include "body.inc"
