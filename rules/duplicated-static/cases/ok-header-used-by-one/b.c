#include "s.h"
int most(void) { return MOST; }
