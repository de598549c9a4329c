#pragma once
struct Check {
    virtual void body() = 0;
};
int runAll(Check** checks, int count);
