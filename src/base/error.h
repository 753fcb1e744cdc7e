/* Bad input or a bad environment, carried up to the command, which reports it once. */
#ifndef FINECOV_BASE_ERROR_H
#define FINECOV_BASE_ERROR_H

#include "base/text.h"

enum exit_status { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_BELOW_THRESHOLD = 3 };

struct error {
    /* What failed, then further lines with the cause and the cure. */
    char message[4096];
    enum exit_status status;
};

void error_set(struct error *error, enum exit_status status, const char *format, ...) PRINTF_LIKE(3);

/* These yield false, so that a function can end with `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_set((error), EXIT_FAILED, __VA_ARGS__), false)
#define FAIL_USAGE(error, ...) (error_set((error), EXIT_USAGE, __VA_ARGS__), false)

/* Prints the error to stderr, and returns the exit status that goes with it. */
enum exit_status error_report(const struct error *error, const char *program);

#endif
