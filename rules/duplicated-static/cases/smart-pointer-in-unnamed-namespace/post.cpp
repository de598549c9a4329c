#include "events.hpp"

void post(int event) {
    auto hold = events::lockPending();
    events::pending().push_back(event);
}
