extern int plans_made;

static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static

static int make_plan(void) {
    pthread_mutex_lock(&planner);
    int id = ++plans_made;
    pthread_mutex_unlock(&planner);
    return id;
}
