#include "fuzz/output/status.h"

#include "base/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

void status_clear(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void add_time(struct text *text, int64_t time_ms)
{
    int64_t seconds = time_ms / 1000;
    if (seconds >= 3600)
        text_add_format(text, "%" PRId64 ":%02" PRId64, seconds / 3600, seconds / 60 % 60);
    else
        text_add_format(text, "%" PRId64, seconds / 60);
    text_add_format(text, ":%02" PRId64, seconds % 60);
}

void status_show(int64_t elapsed_ms, int64_t total_ms, const char *words)
{
    struct text text = {.arena = arena_new()};
    add_time(&text, elapsed_ms);
    text_add(&text, "/");
    add_time(&text, total_ms);
    text_add_format(&text, " %s", words);
    /* A line that wrapped could not be replaced. */
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0)
        fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, text_string(&text));
    else
        fprintf(stderr, "%s\n", text_string(&text));
    arena_free(text.arena);
}

int64_t status_pause_ms(int64_t elapsed_ms)
{
    enum { LEAST_MS = 2000, MOST_MS = 300000 };
    int64_t pause_ms = elapsed_ms / 4;
    return isatty(STDERR_FILENO) ? 1000
           : pause_ms < LEAST_MS ? LEAST_MS
           : pause_ms < MOST_MS  ? pause_ms
                                 : MOST_MS;
}

void status_note(const char *format, ...)
{
    status_clear();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void status_note_bug(const char *words, const struct bug *bug)
{
    struct arena *arena = arena_new();
    status_clear();
    print_plain(string_format(arena, "%s: %s (%s, %s)", words, bug_headline(arena, bug),
                              severity_name(bug->severity), bug_folder(arena, bug)),
                stderr);
    fputc('\n', stderr);
    arena_free(arena);
}

void status_warn(const struct error *error, const char *consequence)
{
    status_clear();
    const char *cure = strrchr(error->message, '\n');
    fputs("warning: ", stderr);
    for (const char *at = error->message; *at && at != cure; at++) {
        fputc(*at, stderr);
        fputs(*at == '\n' ? "  " : "", stderr);
    }
    fprintf(stderr, "\n  %s\n", consequence);
}
