#include "registry.hpp"

void writerUses(Entry& entry) { entry.use(); }
