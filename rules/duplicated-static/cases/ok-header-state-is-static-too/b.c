#include "cache.h"

void find_b(void) { hit(); }
