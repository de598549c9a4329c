#include "k.h"
#include "hits.h"
int refs, hits;
void a(void) { ref(); hit(); }
