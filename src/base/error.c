#include "base/error.h"

#include <stdio.h>

void error_set(struct error *error, enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

enum exit_status error_report(const struct error *error, const char *program)
{
    fprintf(stderr, "%s: error: ", program);
    for (const char *at = error->message; *at; at++) {
        fputc(*at, stderr);
        if (*at == '\n')
            fputs("  ", stderr);
    }
    fputc('\n', stderr);
    return error->status;
}
