// `spare` goes up in one arm and down in the other. It is no lock, so the caller's work does not run under it.
static double total;

template <class Engine> double gaussian(Engine& engine) {
    static int spare = 0;
    static double kept;
    if (spare == 0) {
        kept = engine();
        spare = 1;
        return engine();
    } else {
        spare = 0;
        return kept;
    }
}

struct Fast { double operator()(); };
struct Exact { double operator()(); };
void stepFast(Fast& engine) { total += gaussian(engine); }
void stepExact(Exact& engine) { total += gaussian(engine); }
