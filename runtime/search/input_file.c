#include "input_file.h"

#include "exchange.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char path[EXCHANGE_PATH_BYTES];

void input_file_prepare(void)
{
    size_t length = strlen(exchange_path(path, "input"));
    snprintf(path + length, sizeof path - length, "%s", shared->control.settings.extension);
}

/* In place, since emptying it first would make ext4 write it out. */
static bool try_to_write(void)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    bool is_written = descriptor >= 0 && exchange_write(descriptor, shared->run.bytes, shared->run.size) &&
                      ftruncate(descriptor, (off_t)shared->run.size) == 0;
    close(descriptor);
    /* The program may have put anything in its place, even a folder with files in it. */
    char aside[EXCHANGE_PATH_BYTES + 32];
    if (!is_written && remove(path) != 0) {
        snprintf(aside, sizeof aside, "%s-%lu", path, (unsigned long)clock_ns());
        rename(path, aside);
    }
    return is_written;
}

void input_file_write(void)
{
    while (!try_to_write())
        poll(NULL, 0, 1);
}

void input_file_open(void)
{
    if (shared->control.settings.takes_file)
        return;
    close(STDIN_FILENO);
    open(path, O_RDONLY);
}
