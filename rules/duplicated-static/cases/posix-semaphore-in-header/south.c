#include "gate.h"

void south(void) { pass_gate(); }
