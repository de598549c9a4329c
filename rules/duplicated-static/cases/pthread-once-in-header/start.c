#include "table.h"

void start(void) { need_table(); }
