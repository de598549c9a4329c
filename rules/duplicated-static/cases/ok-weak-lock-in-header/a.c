#include "lock.h"
int depth;
void push(void) { adjust(1); }
