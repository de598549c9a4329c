#include "driver.h"
void CNAME(void) { driver(); }
