#include "lock.h"
void leave() { Registry::count(-1); }
