#include "cache.h"

void find_a(void) { hit(); }
