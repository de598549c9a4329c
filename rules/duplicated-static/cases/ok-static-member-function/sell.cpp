#include "ledger.h"

void sell() { Ledger::post(); }
