#include "lock.h"
void pop(void) { adjust(-1); }
