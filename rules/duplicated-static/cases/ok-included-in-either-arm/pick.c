#include <pthread.h>

long picks;

#ifdef WIDE
#define PICK pick_wide
#include "pick.inc"
#else
#define PICK pick_narrow
#include "pick.inc"
#endif
