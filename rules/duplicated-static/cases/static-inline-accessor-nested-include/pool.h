#pragma once
#include <vector>

#include "lock.h"
inline std::vector<void*> freeList;
