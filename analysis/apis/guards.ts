/** Standard names for locks and flags, and for what code does to the state under them. */

/** Atomic operations that, on a flag, take it. */
export const TAKES_FLAG =
  /^(test_and_set|exchange|compare_exchange_\w+|__sync_(lock_test_and_set|\w+_compare_and_swap)|__atomic_(test_and_set|exchange_n|compare_exchange_n)|atomic_(flag_test_and_set|exchange|compare_exchange_(weak|strong))(_explicit)?|_?Interlocked(Compare)?Exchange)$/;

/** Operations that give a flag or a semaphore back, unless they store something other than zero. */
export const STORES_FLAG = /^(release|__atomic_(clear|store_n)|atomic_(flag_clear|store)(_explicit)?)$/;

/** Functions of an unknown library that, given one static, take it or give it back. */
export const ENTERS = /(enter|acquire|take)(_?critical\w*)?$/i;
export const LEAVES = /(leave|exit|release|give)(_?critical\w*)?$/i;

/** Calls that wait for a condition. */
export const AWAITS = /wait|^SleepCondition/i;
export const CONDITION_TYPE = /cond(?!s\b)|^cnd_t$/i;
/** Calls that set a lock up, or end its life. */
export const SETS_UP = /init|destroy|delete/i;

export const ONCE_TYPE = /^(once_flag|pthread_once_t|INIT_ONCE)$/;
export const LOCK_TYPE =
  /^(\w*mutex|pthread_(mutex|rwlock|spinlock)_t|mtx_t|omp_(nest_)?lock_t|sem_t|\w+_semaphore|CRITICAL_SECTION|SRWLOCK|atomic_flag)$/;

/** Objects that several threads may use with no lock. */
export const SYNCHRONISED_TYPE = /^(atomic\w*|condition_variable(_any)?|pthread_cond_t|pthread_key_t)$/;

export const CHANGING_METHOD =
  /^(push\w*|pop\w*|emplace\w*|try_emplace|insert\w*|erase|append|assign|clear|resize|reserve|reset|swap|fill)$/;
export const POPPING_METHOD = /^(try_)?pop/;
export const REPLACING_METHOD = /^(assign|clear|resize|reset|swap|fill)$/;
export const ITERATOR_METHOD = /^(find|r?begin|lower_bound|upper_bound)$/;
/** These only copy their arguments, or compare them. */
export const COPYING_METHOD =
  /^(push(_back|_front)?|emplace\w*|try_emplace|insert|append|assign|resize|reserve|find|count|contains|at)$/;
export const OBSERVING_METHOD = /^(find|count|contains|size|empty|c?end|c_str|length|capacity|load)$/;

/** C library functions that keep their state in a static of their own. */
export const NOT_REENTRANT =
  /^(strtok|s?rand|[dlms]rand48|localtime|gmtime|asctime|ctime|setlocale|setenv|putenv|getpwnam|getpwuid|gethostbyname|tmpnam)$/;
/** Intrinsics, and standard functions that keep no state, or look after it themselves. */
export const KEEPS_NOTHING =
  /^(_\w+|(f?abs|sqrt|pow|exp|log2?|sin|cos|floor|ceil|round|f?min|f?max)f?|(str|atomic_)\w+|ato[fil]|u?sleep|nanosleep|Sleep|sched_yield|omp_(get|in)_\w+|pthread_self)$/;
export const STANDARD_STREAM = /^(w?cout|w?clog|stdout)$/;

/** Functions that pass a message on, to judge by their names. */
export const REPORTS = /log|warn|print|puts|report|message|msg|trace|debug|info|error|noti[cf]|deprecat|write/i;
