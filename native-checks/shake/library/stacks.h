// Tells the call stacks of a program apart, for far less than the cost of a launch.
//
// Unwinding costs several launches, so a stack is unwound once, noting where each return address lies. A later call
// from the same depth has the same stack if those words are unchanged.
#pragma once
#include <cxxabi.h>
#include <link.h>
#include <unwind.h>

#include <climits>
#include <cstring>
#include <mutex>

#include "calls.h"
#include "log.h"
#include "plan.h"

namespace shake {

struct Stack {
    // The same in every run of one build.
    std::string id;
    Rule* rule = nullptr;
    std::atomic<uint64_t> calls{0};
};

class Stacks {
public:
    Stacks(const Log& log, Plan& plan) : log(log), plan(plan) {}

    __attribute__((noinline)) Stack& current(const Call& call, const char* kernel) {
        const auto* top = static_cast<const uintptr_t*>(__builtin_frame_address(0));
        const size_t key = std::hash<std::string_view>()(kernel) ^ std::hash<const void*>()(top);
        {
            const std::lock_guard<std::mutex> guard(mutex);
            for (auto [entry, end] = unwound.equal_range(key); entry != end; ++entry) {
                if (entry->second.matches(call, top)) return *entry->second.stack;
            }
        }
        // Not under the lock: this takes the loader's, which a thread may hold while it calls CUDA.
        Unwound found{&call, top};
        _Unwind_Backtrace(addFrame, &found);
        std::vector<std::string> record = describe(found, kernel);

        const std::lock_guard<std::mutex> guard(mutex);
        Stack& stack = stacks[record[1]];
        if (stack.id.empty()) {
            stack.id = record[1];
            stack.rule = plan.ruleFor(stack.id);
            log.write(std::move(record));
        }
        found.stack = &stack;
        if (unwound.size() == MAX_REMEMBERED) unwound.clear();
        if (found.located) unwound.emplace(key, std::move(found));
        return stack;
    }

private:
    static constexpr size_t MAX_FRAMES = 48;
    static constexpr size_t MAX_REMEMBERED = 1 << 16;

    struct Frame {
        uintptr_t returnAddress;
        const uintptr_t* slot;
    };

    struct Unwound {
        const Call* call;
        const uintptr_t* top;
        std::vector<Frame> frames = {};
        // Whether every return address was found on the stack.
        bool located = true;
        Stack* stack = nullptr;

        // From the innermost frame outwards, so that each word is read only if its frame is there.
        bool matches(const Call& other, const uintptr_t* otherTop) const {
            const auto unchanged = [](const Frame& frame) { return *frame.slot == frame.returnAddress; };
            return call == &other && top == otherTop && std::all_of(frames.begin(), frames.end(), unchanged);
        }
    };

    static _Unwind_Reason_Code addFrame(_Unwind_Context* context, void* state) {
        Unwound& found = *static_cast<Unwound*>(state);
        const uintptr_t address = _Unwind_GetIP(context);
        // The caller's stack pointer. The return address is below it, in the frame of the function that it called.
        const auto* slot = reinterpret_cast<const uintptr_t*>(_Unwind_GetCFA(context));
        if (slot <= found.top || address == 0) return _URC_NO_REASON;
        const uintptr_t* limit = found.frames.empty() ? found.top : found.frames.back().slot;
        do --slot;
        while (slot > limit && *slot != address);
        found.located &= *slot == address;
        found.frames.push_back({address, slot});
        return found.frames.size() < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
    }

    struct Place {
        uintptr_t offset;
        const char* module = nullptr;
    };

    // Turns the address in `state` into an offset, if this module holds it. `dladdr` would search the symbols too.
    static int findModule(dl_phdr_info* module, size_t, void* state) {
        Place& place = *static_cast<Place*>(state);
        const uintptr_t offset = place.offset - module->dlpi_addr;
        for (int index = 0; index < module->dlpi_phnum; ++index) {
            const auto& segment = module->dlpi_phdr[index];
            if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
            place = {offset, *module->dlpi_name ? module->dlpi_name : "/proc/self/exe"};
            return 1;
        }
        return 0;
    }

    static std::string demangled(const char* name) {
        char* readable = std::strncmp(name, "_Z", 2) == 0 ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr;
        const std::string text = readable ? readable : name;
        std::free(readable);
        return text;
    }

    // The stack's line in the log: its id, then its call, and then each frame's offset and module.
    static std::vector<std::string> describe(const Unwound& found, const char* kernel) {
        const Call& call = *found.call;
        std::vector<std::string> record = {"stack", "", call.stream ? "work" : "order", call.name, demangled(kernel)};
        uint64_t id = hashOf(kernel, hashOf(call.name));
        for (const Frame& frame : found.frames) {
            // One byte back is inside the call, and so on its line.
            Place place{frame.returnAddress - 1};
            char path[PATH_MAX];
            if (!dl_iterate_phdr(findModule, &place) || !realpath(place.module, path)) continue;
            record.insert(record.end(), {std::to_string(place.offset), path});
            id = hashOf(std::to_string(place.offset), hashOf(std::strrchr(path, '/'), id));
        }
        record[1] = std::to_string(id);
        return record;
    }

    const Log& log;
    Plan& plan;
    std::mutex mutex;
    std::unordered_multimap<size_t, Unwound> unwound;
    std::unordered_map<std::string, Stack> stacks;
};

}  // namespace shake
