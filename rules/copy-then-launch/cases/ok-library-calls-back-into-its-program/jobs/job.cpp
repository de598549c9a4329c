#include "job.h"

void Job::start(float by) { work(by); }
