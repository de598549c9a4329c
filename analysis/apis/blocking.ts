/** Calls that return only when another thread, or another process, has done its part. */
export const BLOCKS_ON_THREADS = new RegExp(
  `^(${[
    "wait|wait_for|wait_until|timed_wait|arrive_and_wait|join|acquire",
    "pthread_(cond_(timed|clock)?wait|barrier_wait)|cnd_(timed)?wait|sem_(timed)?wait",
    "WaitFor(Single|Multiple)Objects?(Ex)?|SleepConditionVariable(CS|SRW)",
    "MPI_(?!Comm_(rank|size)$|Wtime$)\\w+|nccl(?!GetErrorString$)[A-Z]\\w+",
  ].join("|")})$`,
);
