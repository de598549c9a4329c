#include <pthread.h>

extern int scale_calls;

#define REAL double
#define SCALE dscale
#include "body.inc"
