/* Runs work that may recurse without bound, crash or never end, as a parser does on input past its limits. */
#ifndef FINECOV_BASE_GUARD_H
#define FINECOV_BASE_GUARD_H

struct guarded {
    void (*work)(void *context);
    void *context;
    const char *subject; /* what it works on, for the message */
    const char *folder;  /* to remove if the program has to end, or NULL */
};

/* Returns only if the work does. Else it prints an error and ends the program, as it does on an interrupt. */
void guard_run(struct guarded guarded);

#endif
