/* Linked into the builds that AFL++ fuzzes with CmpLog.
 *
 * To start the CmpLog build, Debian 12's afl-fuzz (4.04c-4) runs the main build with the other's path as
 * argv[0]. So no comparison is ever logged, and nothing says so. This goes on to the build that was meant,
 * before the fork server starts. An afl-fuzz without that fault never passes that path here. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor(101))) static void __finecov_become_cmplog(int count, char **values)
{
    const char *path = getenv("__FINECOV_CMPLOG");
    if (path && count > 0 && strcmp(values[0], path) == 0 && unsetenv("__FINECOV_CMPLOG") == 0)
        execv(values[0], values);
}
