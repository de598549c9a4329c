#include "solver.hpp"

void columns(int n) {
    Solve solve;
    SERIALISED(solve(n));
}
