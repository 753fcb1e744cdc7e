#include "usage.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t usage_read_file(const char *path, char *text, size_t room)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = 0;
    for (ssize_t count = descriptor >= 0; count > 0; length += count > 0 ? (size_t)count : 0)
        count = read(descriptor, text + length, room - 1 - length);
    close(descriptor);
    text[length] = '\0';
    return length;
}

static unsigned long number_after(const char *text, const char *name)
{
    const char *at = strstr(text, name);
    return at ? strtoul(at + strlen(name), NULL, 10) : 0;
}

int usage_free_descriptor(void)
{
    int descriptor = open("/", O_PATH | O_CLOEXEC);
    close(descriptor);
    return descriptor < 0 ? INT_MAX : descriptor;
}

struct usage usage_read(void)
{
    char status[4096];
    usage_read_file("/proc/self/status", status, sizeof status);
    return (struct usage){number_after(status, "\nRssAnon:") / 1024, number_after(status, "\nThreads:"),
                          usage_free_descriptor()};
}
