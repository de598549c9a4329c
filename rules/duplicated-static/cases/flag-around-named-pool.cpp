int* workers;
void startPool(const char* title) { workers = new int[4]; }

template <class T> void submit() {
  static bool started = false; // expect: duplicated-static
  if (!started) {
    startPool("worker threads");
    started = true;
  }
}
void submitFloat() { submit<float>(); }
void submitDouble() { submit<double>(); }
