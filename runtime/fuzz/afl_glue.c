/* Linked into the builds that AFL++ runs. All of it happens before the fork server starts, and only if a
 * campaign has set its variables. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not dlopen, since a campaign tells by that name whether the program opens libraries. */
void *dlmopen(long name_space, const char *path, int flags) __attribute__((weak));

/* afl-fuzz -c may start the wrong one of its two builds, and nothing says so. Debian 12's 4.04c starts the
 * main build as the CmpLog one, and 4.22a the CmpLog build as the main one. Both have the right path as
 * argv[0], so this goes on to that. */
static void __finecov_become_intended(char **values)
{
    const char *main_build = getenv("__FINECOV_MAIN"), *cmplog_build = getenv("__FINECOV_CMPLOG");
    if (main_build && cmplog_build &&
        (strcmp(values[0], main_build) == 0 || strcmp(values[0], cmplog_build) == 0) &&
        unsetenv("__FINECOV_CMPLOG") == 0)
        execv(values[0], values);
}

/* AFL++ has room in its map only for code that is loaded by now. Each library keeps its symbols to itself, so
 * the program finds what it would have found. */
static void __finecov_load_plugins(void)
{
    enum { PROGRAM_NAME_SPACE = 0, LAZY_AND_LOCAL = 1 };
    const char *at = getenv("__FINECOV_PLUGINS");
    while (at && *at && dlmopen) {
        char path[PATH_MAX] = "";
        size_t length = strcspn(at, "\n");
        strncat(path, at, length < sizeof path ? length : 0);
        dlmopen(PROGRAM_NAME_SPACE, path, LAZY_AND_LOCAL);
        at += length + (at[length] != 0);
    }
}

__attribute__((constructor(101))) static void __finecov_prepare(int count, char **values)
{
    if (count > 0)
        __finecov_become_intended(values);
    __finecov_load_plugins();
}
