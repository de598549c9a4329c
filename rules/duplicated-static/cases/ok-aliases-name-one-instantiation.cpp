#include <mutex>
#include <vector>

static std::vector<int> ids;
namespace {
using Index = int;
typedef Index Ordinal;
template <class T> void remember(T id) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    ids.push_back(id);
}
}
void addRow(Index i) { remember<Index>(i); }
void addDevice(Ordinal o) { remember<Ordinal>(o); }
