enum Phase { Idle, Busy };
int switches;
bool poll();
template <class T> void tick() {
    static Phase phase = Idle;
    if (phase == Idle) { switches++; phase = Busy; } else phase = Idle;
    static bool pending = false;
    if (pending) { switches++; pending = poll(); }
}
int main() { tick<int>(); tick<char>(); }
