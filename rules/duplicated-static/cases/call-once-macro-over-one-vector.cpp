#include <mutex>
#include <vector>
std::vector<int> handlers;
#define DO_ONCE(code) do { static std::once_flag flag; std::call_once(flag, [&] { code; }); } while (0) // expect: duplicated-static
void addPng() { DO_ONCE(handlers.push_back(1)); }
void addJpeg() { DO_ONCE(handlers.push_back(2)); }
int main() { addPng(); addJpeg(); }
