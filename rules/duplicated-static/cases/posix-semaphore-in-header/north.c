#include "gate.h"

void north(void) { pass_gate(); }
