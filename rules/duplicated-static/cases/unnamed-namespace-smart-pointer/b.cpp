#include "lock.h"
void leave() { auto g = acquire(); --calls; }
