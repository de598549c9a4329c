// Which calls to delay, and for how long. ../trace.ts writes the files that this reads.
#pragma once
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace shake {

// FNV-1a, which is the same in every process.
inline uint64_t hashOf(std::string_view text, uint64_t hash = 0xcbf29ce484222325) {
    for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
    return hash;
}

// SplitMix64: advances `state`, and returns a number from 0 up to 1.
inline double draw(uint64_t& state) {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return ((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

// For one call stack. Times are in microseconds.
struct Rule {
    uint64_t seed = 0;
    double chance = 0;
    double meanLength = 0;
    std::atomic<int64_t> allowance{0};
};

class Plan {
public:
    // Whether a delay holds the stream, or pauses the thread.
    bool holds = false;

    explicit Plan(const std::string& folder) : shared(share(folder + "/shared")) {
        if (!shared) return;
        std::ifstream file(folder + "/plan");
        std::string kind, seed, id;
        file >> kind >> seed >> budget >> scale;
        holds = kind == "hold";
        // Processes that run the same code must not wait in step.
        seed += " " + std::to_string(shared->processes++);
        for (int64_t allowance; file >> id;) {
            Rule& rule = rules[id];
            file >> rule.chance >> rule.meanLength >> allowance;
            rule.allowance = allowance;
            rule.seed = hashOf(id, hashOf(seed));
        }
    }

    Rule* ruleFor(const std::string& stack) {
        const auto found = rules.find(stack);
        return found == rules.end() ? nullptr : &found->second;
    }

    // The delay before a stack's `number`th call, if one is due. It is charged to the stack and to the run.
    std::optional<int64_t> due(Rule& rule, uint64_t number) {
        uint64_t random = hashOf({reinterpret_cast<const char*>(&number), sizeof number}, rule.seed);
        if (draw(random) >= rule.chance) return std::nullopt;
        const auto length = static_cast<int64_t>(rule.meanLength * (0.1 + 1.8 * draw(random)));
        if (rule.allowance.fetch_sub(length) <= 0) return std::nullopt;
        const int64_t left = budget - shared->spent.fetch_add(length);
        if (left <= 0) return std::nullopt;
        return scale * std::min(length, left);
    }

private:
    // One for all the processes of a run.
    struct Shared {
        std::atomic<int64_t> spent, processes;
    };

    static Shared* share(const std::string& path) {
        const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
        if (file < 0) return nullptr;
        void* memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
        return memory == MAP_FAILED ? nullptr : static_cast<Shared*>(memory);
    }

    Shared* const shared;
    int64_t budget = 0;
    // 0 makes every delay one of zero length.
    int64_t scale = 0;
    std::unordered_map<std::string, Rule> rules;
};

}  // namespace shake
