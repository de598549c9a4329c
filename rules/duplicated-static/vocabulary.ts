/** Standard names that only this rule needs. */

/** Atomic operations that, on a flag, take it. */
export const TAKES_FLAG =
  /^(test_and_set|exchange|compare_exchange_\w+|__sync_(lock_test_and_set|\w+_compare_and_swap)|__atomic_(test_and_set|exchange_n|compare_exchange_n)|atomic_(flag_test_and_set|exchange|compare_exchange_(weak|strong))(_explicit)?|_?Interlocked(Compare)?Exchange)$/;

/** Operations that store to a flag, or give a semaphore back. */
export const STORES_FLAG =
  /^(clear|store|release|__sync_lock_release|__atomic_(clear|store_n)|atomic_(flag_clear|store)(_explicit)?)$/;

export const ONCE_TYPE = /^(once_flag|pthread_once_t|INIT_ONCE)$/;
export const LOCK_TYPE =
  /^(\w*mutex|pthread_(mutex|rwlock|spinlock)_t|mtx_t|omp_(nest_)?lock_t|sem_t|\w+_semaphore|CRITICAL_SECTION|SRWLOCK|atomic_flag)$/;

/** Objects that several threads may use with no lock. */
export const SYNCHRONISED_TYPE = /^(atomic\w*|condition_variable(_any)?|pthread_cond_t|pthread_key_t)$/;

export const CHANGING_METHOD =
  /^(push\w*|pop\w*|emplace\w*|try_emplace|insert\w*|erase|append|assign|clear|resize|reserve|reset|swap|fill)$/;
export const REPLACING_METHOD = /^(assign|clear|resize|reset|swap|fill)$/;
export const ITERATOR_METHOD = /^(find|r?begin|lower_bound|upper_bound)$/;
/** These only copy their arguments, or compare them. */
export const COPYING_METHOD =
  /^(push(_back|_front)?|emplace\w*|try_emplace|insert|append|assign|resize|reserve|find|count|contains|at)$/;
export const OBSERVING_METHOD = /^(find|count|contains|size|empty|c?end|c_str|length|capacity|load)$/;

/** C library functions that keep their state in a static of their own. */
export const NOT_REENTRANT =
  /^(strtok|s?rand|[dlms]rand48|localtime|gmtime|asctime|ctime|setlocale|setenv|putenv|getpwnam|getpwuid|gethostbyname|tmpnam)$/;
export const STANDARD_STREAM = /^(w?cout|w?clog|stdout)$/;

/** The header that declares a type, for a fix that moves a declaration. */
export const HEADERS: readonly (readonly [type: RegExp, header: string])[] = [
  [/^shared_(timed_)?mutex$/, "<shared_mutex>"],
  [/^((recursive_)?(timed_)?mutex|once_flag)$/, "<mutex>"],
  [/^atomic/, "<atomic>"],
  [/^(binary|counting)_semaphore$/, "<semaphore>"],
  [/^(shared|unique)_ptr$/, "<memory>"],
  [/^pthread_/, "<pthread.h>"],
];

/** Functions that pass a message on, to judge by their names. */
export const REPORTS = /log|warn|print|puts|report|message|msg|trace|debug|info|error|noti[cf]|deprecat|write/i;
