/** Programs in which two variants of a driver each have their own gate before one pool. */

const POOL = `#include <unistd.h>
int inside, overlapped;
void use_pool(void) {
  if (++inside > 1) overlapped = 1;
  usleep(2000);
  --inside;
}
`;

const MAIN = `#include <pthread.h>
extern int overlapped;
void first(void), second(void);
static void *work(void *odd) {
  for (int turn = 0; turn < 5; turn++) odd ? first() : second();
  return 0;
}
int main(void) {
  pthread_t threads[6];
  for (long i = 0; i < 6; i++) pthread_create(&threads[i], 0, work, (void *)(i % 2));
  for (int i = 0; i < 6; i++) pthread_join(threads[i], 0);
  return overlapped;
}
`;

export const inC = (driver) => ({
  "driver.c": `#include <pthread.h>\nvoid use_pool(void);\n${driver}\n`,
  "pool.c": POOL,
  "main.c": MAIN,
  Makefile: `app: first.o second.o pool.o main.o\n\tcc $^ -o $@ -pthread
first.o: driver.c\n\tcc -c -DNAME=first driver.c -o $@
second.o: driver.c\n\tcc -c -DNAME=second driver.c -o $@\n`,
});

export const inCpp = (body) => ({
  "driver.cpp": `#include <condition_variable>\n#include <mutex>\nextern "C" void use_pool(void);
template <class T>\nvoid drive() {\n${body}\n}
extern "C" void first(void) { drive<float>(); }\nextern "C" void second(void) { drive<double>(); }\n`,
  "pool.c": POOL,
  "main.c": MAIN,
  Makefile: "app: driver.o pool.o main.o\n\tc++ $^ -o $@ -pthread\n",
});

const LOCK = "static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;";
const WAKEUP = "static pthread_cond_t wakeup = PTHREAD_COND_INITIALIZER;";

export const gate = (wait, signal = "pthread_cond_signal(&wakeup);") => `  pthread_mutex_lock(&lock);
  ${wait}
  available--;
  pthread_mutex_unlock(&lock);
  use_pool();
  pthread_mutex_lock(&lock);
  available++;
  ${signal}
  pthread_mutex_unlock(&lock);`;

const driver = (body) => `void NAME(void) {\n  ${LOCK}\n  ${WAKEUP}\n  volatile static int available = 1;\n${body}\n}`;

/** Each with the statics that have to move along with the lock. */
export const GATES = {
  "a condition variable and a counter": {
    along: ["wakeup", "available"],
    files: inC(driver(gate("while (!available) pthread_cond_wait(&wakeup, &lock);"))),
  },
  "a wait in a helper, through a pointer": {
    along: ["wakeup", "available"],
    files: inC(
      "static void doze(pthread_cond_t *c, pthread_mutex_t *m) { pthread_cond_wait(c, m); }\n" +
        driver(`  pthread_cond_t *c = &wakeup;\n${gate("while (available < 1) doze(c, &lock);")}`),
    ),
  },
  "statics at file scope, and a wait in a macro": {
    along: ["wakeup", "available"],
    files: inC(`${LOCK}\n${WAKEUP}\nstatic int available = 1;
#define UNTIL(test, c, m) while (!(test)) pthread_cond_wait(&c, &m)
static int is_free(void) { return available > 0; }
void NAME(void) {\n${gate("UNTIL(is_free(), wakeup, lock);")}\n}`),
  },
  "a flag in a wait's predicate": {
    along: ["idle", "busy"],
    files: inCpp(`  static std::mutex lock;
  static std::condition_variable idle;
  static bool busy;
  {
    std::unique_lock<std::mutex> hold(lock);
    idle.wait(hold, [] { return !busy; });
    busy = true;
  }
  use_pool();
  std::lock_guard<std::mutex> hold(lock);
  busy = false;
  idle.notify_one();`),
  },
};
