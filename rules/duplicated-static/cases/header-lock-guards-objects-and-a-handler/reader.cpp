#include "registry.hpp"

void readerUses(Entry& entry) { entry.use(); }
