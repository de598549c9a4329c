#include "events.hpp"

void drop() {
    auto hold = events::lockPending();
    events::pending().clear();
}
