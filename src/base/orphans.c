#include "base/orphans.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

size_t orphans_list(const struct orphans *orphans, pid_t children[MOST_LISTED_CHILDREN])
{
    char list[4096];
    ssize_t length = pread(orphans->list, list, sizeof list - 1, 0);
    list[length > 0 ? length : 0] = '\0';
    size_t count = 0;
    char *end = list;
    /* A number that the buffer cut short has no space after it. */
    for (pid_t child = (pid_t)strtol(end, &end, 10); child > 0 && *end && count < MOST_LISTED_CHILDREN;
         child = (pid_t)strtol(end, &end, 10))
        children[count++] = child;
    return count;
}

void orphans_adopt(struct orphans *orphans)
{
    orphans->list = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    orphans->earlier_count = orphans_list(orphans, orphans->earlier);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_earlier(const struct orphans *orphans, pid_t child)
{
    for (size_t i = 0; i < orphans->earlier_count; i++)
        if (orphans->earlier[i] == child)
            return true;
    return false;
}

void orphans_kill(const struct orphans *orphans, bool (*is_spared)(const void *context, pid_t child),
                  const void *context)
{
    pid_t children[MOST_LISTED_CHILDREN];
    size_t count = orphans_list(orphans, children), killed = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_earlier(orphans, children[i]) && !(is_spared && is_spared(context, children[i])) &&
            kill(children[i], SIGKILL) == 0)
            children[killed++] = children[i];
    for (size_t i = 0; i < killed; i++)
        waitpid(children[i], NULL, 0);
    /* Their own children are ours now. */
    if (killed > 0)
        orphans_kill(orphans, is_spared, context);
}

void orphans_release(struct orphans *orphans)
{
    orphans_kill(orphans, NULL, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    if (orphans->list >= 0)
        close(orphans->list);
    orphans->list = -1;
}
