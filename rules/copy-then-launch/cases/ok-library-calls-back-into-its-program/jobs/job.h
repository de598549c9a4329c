struct Job {
    virtual void work(float by) = 0;
    void start(float by);
};
