#include "campaign/status.h"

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

void status_show_words(int64_t elapsed_ms, int64_t total_ms, const char *words)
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

void status_show(const struct status_line *line)
{
    struct text text = {.arena = arena_new()};
    text_add_format(&text, "%" PRIu64 " exec/s, %" PRIu64 " edges, %zu/%zu labels, ",
                    line->progress.per_second, line->progress.edges, line->covered, line->feasible);
    if (line->labels == STRATEGY_FRONTIER)
        text_add_format(&text, "frontier %zu", line->frontier);
    else
        text_add(&text, line->labels == STRATEGY_ALL ? "all in" : "plain");
    text_add_format(&text, ", %zu bug%s", line->bugs, line->bugs == 1 ? "" : "s");
    status_show_words(line->elapsed_ms, line->total_ms, text_string(&text));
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
