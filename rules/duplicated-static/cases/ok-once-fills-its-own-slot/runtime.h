#pragma once
#include <vector>

inline std::vector<int>& enrolled() {
  static std::vector<int> all;
  return all;
}
inline void attach() { enrolled().push_back(1); }
inline int describe(int size) {
  attach();
  return size;
}
