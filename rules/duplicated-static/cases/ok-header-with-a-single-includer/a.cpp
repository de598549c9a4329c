#include "lock.h"
int calls;
void enter() { count(); }
