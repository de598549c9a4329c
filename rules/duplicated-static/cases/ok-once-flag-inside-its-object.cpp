// Each instantiation has its own slot, and the flag inside it guards that slot.
#include <mutex>

struct Slot {
    std::once_flag once;
    void* entry = nullptr;
};
static void* library;

void* find(void* library, int size);

template <class T> void* entryOf() {
    static Slot slot;
    std::call_once(slot.once, [](void** entry) { *entry = find(library, sizeof(T)); }, &slot.entry);
    return slot.entry;
}

void prepareAll(void** out) {
    out[0] = entryOf<float>();
    out[1] = entryOf<double>();
}
