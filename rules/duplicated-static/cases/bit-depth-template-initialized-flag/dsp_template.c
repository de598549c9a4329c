void FUNC(dsp_init)(void) {
    static int initialized;  // expect: duplicated-static
    if (!initialized) {
        build_crop_table();
        initialized = 1;
    }
}
