// A constructor sets the symbol through a function in another file, and a method launches.
void setGain(float value);
void runAmplify(float* samples);

namespace {
class Pass {
 public:
  explicit Pass(float value) { setGain(value); }
  void apply(float* samples) { runAmplify(samples); }
};
}  // namespace

void mix(float* samples, float value) {
  Pass pass(value);  // expect: copy-then-launch
  pass.apply(samples);
}
