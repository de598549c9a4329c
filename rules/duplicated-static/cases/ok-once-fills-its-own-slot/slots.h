// Each type fills its own slot once. What the runtime does far below is not what the flag is for.
#pragma once
#include <mutex>

#include "runtime.h"

template <class T>
int slotOf() {
  static std::once_flag once;
  static int slot;
  std::call_once(once, [] { slot = describe(sizeof(T)); });
  return slot;
}
