#include "s.h"
int jobs;
void submit(void) { add_job(); }
