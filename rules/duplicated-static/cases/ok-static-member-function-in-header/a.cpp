#include "lock.h"
int calls;
void enter() { Registry::count(1); }
