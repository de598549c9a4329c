#include "context.h"
void openContext() { adjust<1>(); }
