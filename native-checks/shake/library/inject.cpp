// The library that `fencelint shake` has the driver load. It delays the calls that a plan names, and changes nothing
// else. All choices are the plan's: see ../plan.ts. Its state is never freed, since programs call CUDA while they exit.
#if !__has_include(<cupti.h>)
#error "this CUDA toolkit has no CUPTI: install its cuda-cupti package"
#endif

#include <cerrno>
#include <chrono>
#include <thread>

#include "calls.h"
#include "hold.h"
#include "log.h"
#include "plan.h"
#include "stacks.h"

namespace shake {

struct State {
    explicit State(const std::string& folder) : log(folder), plan(folder) {}

    Log log;
    Plan plan;
    Stacks stacks{log, plan};
    Holder holder{log};
    const std::vector<Call> calls = knownCalls();
};

static void delay(State& state, const Call& call, const CUpti_CallbackData& data) {
    const char* kernel = call.launchesKernel && data.symbolName ? data.symbolName : "";
    Stack& stack = state.stacks.current(call, kernel);
    const uint64_t number = ++stack.calls;
    // A program may end at any moment, so the count is written each time that it doubles.
    if ((number & (number - 1)) == 0) state.log.write({"calls", stack.id, std::to_string(number)});

    const auto microseconds = stack.rule ? state.plan.due(*stack.rule, number) : std::nullopt;
    if (!microseconds) return;
    if (state.plan.holds) {
        if (!call.stream || !state.holder.hold(call.stream(data.functionParams), *microseconds)) return;
    } else {
        std::this_thread::sleep_for(std::chrono::microseconds(*microseconds));
    }
    state.log.write({"delayed", stack.id});
}

static void CUPTIAPI onCall(void* user, CUpti_CallbackDomain, CUpti_CallbackId id, const void* details) {
    // A hold is a launch itself.
    static thread_local bool inside = false;
    const auto& data = *static_cast<const CUpti_CallbackData*>(details);
    if (data.callbackSite != CUPTI_API_ENTER || inside) return;
    State& state = *static_cast<State*>(user);
    const int programsError = errno;
    inside = true;
    delay(state, state.calls[id], data);
    inside = false;
    errno = programsError;
}

static void start(const char* folder) {
    State& state = *new State(folder);
    CUpti_SubscriberHandle subscriber;
    const CUptiResult result = cuptiSubscribe(&subscriber, onCall, &state);
    if (result != CUPTI_SUCCESS) {
        const char* name = "an unknown error";
        cuptiGetResultString(result, &name);
        const bool taken = result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
        state.log.write({taken ? "taken" : "error", std::string("cuptiSubscribe returned ") + name});
        return;
    }
    for (CUpti_CallbackId id = 0; id < state.calls.size(); ++id) {
        if (state.calls[id].name) cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
}

}  // namespace shake

// The driver calls this in every process that starts CUDA with CUDA_INJECTION64_PATH set.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
    static std::once_flag once;
    if (const char* folder = std::getenv("FENCELINT_SHAKE")) std::call_once(once, shake::start, folder);
    return 1;
}
