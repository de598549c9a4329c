#include "k.h"
#include "hits.h"
void b(void) { ref(); hit(); }
