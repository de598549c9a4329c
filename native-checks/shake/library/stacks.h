// Tells the call stacks of a program apart, for far less than the cost of a launch.
//
// Unwinding costs several launches, so a stack is unwound once, noting where each return address lies. A later call
// from the same depth has the same stack if those words are unchanged.
#pragma once
#include <cxxabi.h>
#include <unwind.h>

#include <climits>
#include <cstring>
#include <mutex>

#include "calls.h"
#include "log.h"
#include "modules.h"
#include "plan.h"
#include "tail_calls.h"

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
        // Unwinding and describing take the loader's lock, which a thread may hold while it calls CUDA, so not ours.
        Unwound found{&call, top};
        _Unwind_Backtrace(addFrame, &found);
        if (remember(found, key, idOf(found, kernel))) log.write(describe(found, kernel));
        return *found.stack;
    }

private:
    static constexpr size_t MAX_FRAMES = 48;
    static constexpr size_t MAX_REMEMBERED = 1 << 16;

    struct Frame {
        uintptr_t returnAddress;
        const uintptr_t* slot;
        // Where the function that it returns to starts.
        uintptr_t function;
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

    // Sets `found.stack`. True if this process has not seen it before, on any thread.
    bool remember(Unwound& found, size_t key, const std::string& id) {
        const std::lock_guard<std::mutex> guard(mutex);
        const auto [entry, isNew] = stacks.try_emplace(id);
        found.stack = &entry->second;
        if (isNew) {
            found.stack->id = id;
            found.stack->rule = plan.ruleFor(id);
        }
        if (unwound.size() == MAX_REMEMBERED) unwound.clear();
        if (found.located) unwound.emplace(key, found);
        return isNew;
    }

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
        found.frames.push_back({address, slot, _Unwind_GetRegionStart(context)});
        return found.frames.size() < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
    }

    static std::string demangled(const char* name) {
        if (std::strncmp(name, "_Z", 2) != 0) return name;
        char* readable = abi::__cxa_demangle(name, nullptr, nullptr, nullptr);
        const std::string text = readable ? readable : name;
        std::free(readable);
        return text;
    }

    // Modules count by their file names, since a test may run from a new folder each time.
    static std::string idOf(const Unwound& found, const char* kernel) {
        uint64_t id = hashOf(kernel, hashOf(found.call->name));
        for (const Frame& frame : found.frames) {
            const auto place = placeOf(frame.returnAddress);
            if (place) id = hashOf(std::to_string(place->offset), hashOf(basename(place->module), id));
        }
        return std::to_string(id);
    }

    // The stack's line in the log: its id, then its call, and then each frame's offset and module.
    static std::vector<std::string> describe(const Unwound& found, const char* kernel) {
        const Call& call = *found.call;
        std::vector<std::string> record = {"stack", found.stack->id, call.stream ? "work" : "order", call.name};
        record.push_back(demangled(kernel));
        const Frame* inner = nullptr;
        for (const Frame& frame : found.frames) {
            std::vector<uintptr_t> addresses;
            if (inner) addresses = TailCalls::between(frame.returnAddress, inner->function);
            // One byte back is inside the call, and so on its line.
            addresses.push_back(frame.returnAddress - 1);
            for (const uintptr_t address : addresses) {
                const auto place = placeOf(address);
                char path[PATH_MAX];
                if (!place || !realpath(place->module, path)) continue;
                record.insert(record.end(), {std::to_string(place->offset), path});
            }
            inner = &frame;
        }
        return record;
    }

    const Log& log;
    Plan& plan;
    std::mutex mutex;
    std::unordered_multimap<size_t, Unwound> unwound;
    std::unordered_map<std::string, Stack> stacks;
};

}  // namespace shake
