#include <pthread.h>

#include "plan.inc"

int ENTRY(void) { return make_plan(); }
