#include "lock.h"
int calls;
void enter() { auto g = acquire(); ++calls; }
