void PICK(void) {
    static pthread_mutex_t picking = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&picking);
    picks++;
    pthread_mutex_unlock(&picking);
}
