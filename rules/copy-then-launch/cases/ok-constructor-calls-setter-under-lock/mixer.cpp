// A constructor sets the symbol through a function in another file. Its only caller holds a lock until the launch.
#include <mutex>

void setGain(float value);
void runAmplify(float* samples);

namespace {
std::mutex gainLock;

class Pass {
 public:
  explicit Pass(float value) { setGain(value); }
  void apply(float* samples) { runAmplify(samples); }
};
}  // namespace

void mix(float* samples, float value) {
  std::lock_guard<std::mutex> held(gainLock);
  Pass pass(value);
  pass.apply(samples);
}
