#include "tally.h"
#include "tally.h"

void count(void) { bump(); }
