#ifndef RUNTIME_PLATFORM_SIGNALS_H
#define RUNTIME_PLATFORM_SIGNALS_H

enum {
    SIGNAL_NAME_SIZE = 64
};

/* Writes "SIGSEGV (Segmentation fault)". Safe in a signal handler. */
void signal_describe(char out[SIGNAL_NAME_SIZE], int signal);

/* Such as "SEGV"; "?" for a signal that has no name. */
const char *signal_abbreviation(int signal);

#endif
