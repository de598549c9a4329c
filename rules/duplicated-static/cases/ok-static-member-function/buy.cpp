#include "ledger.h"

long entries;

void buy() { Ledger::post(); }
