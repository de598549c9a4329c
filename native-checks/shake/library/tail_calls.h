// Recovers the frames that an optimiser left out. A function that ends in a launch or a copy jumps to it instead of
// calling it, so the stack alone would name that function's caller. Only x86-64 code is read.
#pragma once
#include <unwind.h>

#include <cstring>
#include <string_view>
#include <vector>

#include "modules.h"

namespace shake {

class TailCalls {
public:
    // The jumps, innermost first, by which the call that returns to `returnAddress` came to be in the function that
    // starts at `reached`. None unless there is exactly one such way.
    static std::vector<uintptr_t> between(uintptr_t returnAddress, uintptr_t reached) {
        TailCalls search{reached};
#ifdef __x86_64__
        search.follow(pastStub(operandOf(returnAddress - 5, CALL)), {});
#endif
        return search.ways.size() == 1 ? search.ways[0] : std::vector<uintptr_t>();
    }

private:
    static constexpr std::string_view CALL = "\xe8";
    static constexpr char JUMP = '\xe9', SHORT_JUMP = '\xeb';
    // How a linker's stub for another module's function starts, with and without branch protection.
    static constexpr std::string_view STUBS[] = {
        "\xff\x25", "\xf3\x0f\x1e\xfa\xff\x25", "\xf3\x0f\x1e\xfa\xf2\xff\x25"};
    static constexpr size_t MAX_JUMPS = 3;
    static constexpr size_t MAX_FUNCTION = 1 << 14;

    explicit TailCalls(uintptr_t reached) : reached(reached) {}

    template <class T>
    static T read(uintptr_t address) {
        T value;
        std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
        return value;
    }

    // The address that the instruction at `address` refers to, or 0 if it is not `opcode` and a 32-bit distance.
    static uintptr_t operandOf(uintptr_t address, std::string_view opcode) {
        const size_t size = opcode.size() + sizeof(int32_t);
        if (!placeOf(address, size)) return 0;
        if (std::string_view(reinterpret_cast<const char*>(address), opcode.size()) != opcode) return 0;
        return address + size + read<int32_t>(address + opcode.size());
    }

    static uintptr_t pastStub(uintptr_t target) {
        for (const std::string_view stub : STUBS) {
            const uintptr_t slot = target ? operandOf(target, stub) : 0;
            if (slot && placeOf(slot, sizeof slot)) return read<uintptr_t>(slot);
        }
        return target;
    }

    static uintptr_t functionAt(uintptr_t address) {
        // It takes a return address, which is one past the byte that is meant.
        return reinterpret_cast<uintptr_t>(_Unwind_FindEnclosingFunction(reinterpret_cast<void*>(address + 1)));
    }

    // Instructions are not told apart, but other bytes hardly ever spell a jump to the very start of a function.
    void follow(uintptr_t function, const std::vector<uintptr_t>& jumps) {
        if (function == reached) return ways.push_back(jumps);
        if (!function || jumps.size() == MAX_JUMPS || functionAt(function) != function) return;
        size_t size = 1;
        for (size_t step = MAX_FUNCTION / 2; step > 0; step /= 2) {
            if (functionAt(function + size + step - 1) == function) size += step;
        }
        if (!placeOf(function, size)) return;
        for (uintptr_t address = function; address < function + size; ++address) {
            const size_t left = function + size - address;
            uintptr_t target = function;
            if (read<char>(address) == JUMP && left >= 5) target = address + 5 + read<int32_t>(address + 1);
            if (read<char>(address) == SHORT_JUMP && left >= 2) target = address + 2 + read<int8_t>(address + 1);
            if (target - function < size) continue;
            std::vector<uintptr_t> further = {address};
            further.insert(further.end(), jumps.begin(), jumps.end());
            follow(pastStub(target), further);
        }
    }

    const uintptr_t reached;
    std::vector<std::vector<uintptr_t>> ways;
};

}  // namespace shake
