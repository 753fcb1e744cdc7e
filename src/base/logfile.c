#include "base/logfile.h"

#include "base/file.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { TAIL_BYTES = 1 << 16, MOST_SHOWN_BYTES = 2800, KEPT_BYTES = 1 << 20 };

const char *logfile_end(struct arena *arena, const char *path, size_t most_bytes)
{
    size_t size = file_size(path), length = size < most_bytes ? size : most_bytes;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return "";
    char *bytes = ARENA_ARRAY(arena, char, length + 1);
    ssize_t count = pread(descriptor, bytes, length, (off_t)(size - length));
    close(descriptor);
    for (ssize_t i = 0; i < count; i++)
        if (bytes[i] == '\0')
            bytes[i] = ' ';
    return bytes;
}

const char *logfile_tail(struct arena *arena, const char *path, size_t lines)
{
    struct text plain = {.arena = arena};
    for (const char *at = logfile_end(arena, path, TAIL_BYTES); *at; at++) {
        bool is_line_start = plain.length == 0 || plain.bytes[plain.length - 1] == '\n';
        if (*at == '\033') {
            while (at[1] && !isalpha((unsigned char)*at))
                at++;
        } else if (*at == '\n' ? !is_line_start : !iscntrl((unsigned char)*at)) {
            text_add_char(&plain, *at);
        }
    }
    const char *all = string_trim(arena, text_string(&plain), plain.length);
    const char *start = all + strlen(all);
    while (start > all && strlen(start) < MOST_SHOWN_BYTES && (start[-1] != '\n' || --lines > 0))
        start--;
    return start;
}

void logfile_drop_middle(const char *path)
{
    off_t middle = (off_t)file_size(path) - KEPT_BYTES - KEPT_BYTES;
    int descriptor = middle > 0 ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    (void)!fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, KEPT_BYTES, middle);
    close(descriptor);
}
