#include "fuzz/bugs/reports.h"

#include "base/text.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_BEFORE = 5, MOST_LINE_BYTES = 400 };

static const char libfuzzer_mark[] = "libFuzzer: ";

static string_list split_lines(struct arena *arena, const char *text)
{
    string_list lines = {0};
    char *rest = arena_string(arena, text);
    for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n"))
        strings_add(arena, &lines, line);
    return lines;
}

static bool read_address(const char *line, long *number, struct frame *address)
{
    static const char mark[] = "#frame\t";
    if (!string_starts_with(line, mark))
        return false;
    char *end = NULL;
    *number = strtol(line + strlen(mark), &end, 10);
    *address = (struct frame){.offset = strtoull(end, &end, 16)};
    address->module = end + (*end == '\t');
    return true;
}

const char *reports_kind_in_summary(struct arena *arena, const char *line)
{
    static const char mark[] = "Sanitizer: ";
    if (!string_starts_with(line, "SUMMARY: "))
        return NULL;
    const char *kind = strstr(line, libfuzzer_mark);
    if (kind)
        return kind + strlen(libfuzzer_mark);
    kind = strstr(line, mark);
    if (!kind)
        return NULL;
    kind += strlen(mark);
    return isdigit((unsigned char)*kind) ? "leak" : arena_copy(arena, kind, strcspn(kind, " "));
}

static bool starts_report(const char *line)
{
    return strstr(line, ": runtime error: ") || strstr(line, "== ERROR: libFuzzer: ") ||
           (strstr(line, "Sanitizer: ") && (strstr(line, "==ERROR: ") || strstr(line, "WARNING: ")));
}

static void add_lines(struct text *report, string_list lines, size_t start, size_t end)
{
    for (size_t i = end - start > LINES_BEFORE ? end - LINES_BEFORE : start; i < end; i++)
        if (lines.items[i][strspn(lines.items[i], "=")] && !strstr(lines.items[i], "Sanitizer:DEADLYSIGNAL"))
            text_add_format(report, "%.*s\n", MOST_LINE_BYTES, lines.items[i]);
}

const char *reports_last_words(struct arena *arena, const char *errors)
{
    struct text words = {.arena = arena};
    string_list lines = split_lines(arena, errors);
    add_lines(&words, lines, 0, lines.count);
    return text_string(&words);
}

/* As ASan words it for a bad access and for a signal, and as a search build does. */
static void read_access(struct fault *fault)
{
    static const char *const marks[][2] = {{"\nREAD of size ", "READ"},  {"\nWRITE of size ", "WRITE"},
                                           {"by a READ memory", "READ"}, {"by a WRITE memory", "WRITE"},
                                           {"\n  READ of ", "READ"},     {"\n  WRITE of ", "WRITE"}};
    for (size_t i = 0; i < COUNT_OF(marks) && !fault->access; i++) {
        const char *mark = strstr(fault->report, marks[i][0]);
        if (mark) {
            fault->access = marks[i][1];
            fault->access_size = strtoull(mark + strlen(marks[i][0]), NULL, 10);
        }
    }
    /* The processor names no address that cannot exist, and the report then says 0. */
    fault->is_near_null = strstr(fault->report, "address points to the zero page") &&
                          !strstr(fault->report, "high value address");
}

static struct fault read_report(struct arena *arena, string_list lines, const struct symbols *symbols,
                                const char *root, struct text report)
{
    frame_list stack = {0};
    size_t stacks = 0, shown = 0;
    LIST_EACH (line, lines) {
        struct frame address;
        long number = 0;
        if (!read_address(*line, &number, &address)) {
            text_add_format(&report, "%s\n", *line);
            continue;
        }
        stacks += number == 0;
        shown = number == 0 ? 0 : shown;
        frame_list frames = {0};
        symbols_add_frames(arena, symbols, address, &frames);
        LIST_EACH (frame, frames) {
            text_add_format(&report, "    #%zu %s\n", shown++, fault_describe_frame(arena, frame, root));
            if (stacks == 1)
                LIST_PUSH(arena, stack, *frame);
        }
    }
    struct fault fault = {.kind = reports_kind_in_summary(arena, lines.items[lines.count - 1]),
                          .report = text_string(&report),
                          .is_undefined = strstr(lines.items[0], ": runtime error: ") != NULL};
    read_access(&fault);
    fault_locate(arena, stack, root, &fault);
    return fault;
}

fault_list reports_parse(struct arena *arena, const char *text, struct symbols *symbols, const char *root)
{
    string_list lines = split_lines(arena, text);
    frame_list addresses = {0};
    LIST_EACH (line, lines) {
        struct frame address;
        if (read_address(*line, &(long){0}, &address))
            LIST_PUSH(arena, addresses, address);
    }
    symbols_learn(symbols, addresses);
    fault_list faults = {0};
    size_t after_last = 0, start = SIZE_MAX;
    for (size_t i = 0; i < lines.count; i++) {
        if (starts_report(lines.items[i]))
            start = i;
        if (start == SIZE_MAX || !reports_kind_in_summary(arena, lines.items[i]))
            continue;
        struct text before = {.arena = arena};
        add_lines(&before, lines, after_last, start);
        LIST_PUSH(
            arena, faults,
            read_report(arena, (string_list){lines.items + start, i + 1 - start, 0}, symbols, root, before));
        after_last = i + 1;
        start = SIZE_MAX;
    }
    return faults;
}

bool reports_parse_search(struct arena *arena, const char *text, struct fault *fault)
{
    enum { KIND, FUNCTION, PLACE, VERDICT, LINE_COUNT };
    char *rest = arena_string(arena, text), *lines[LINE_COUNT];
    for (int i = 0; i < LINE_COUNT; i++)
        lines[i] = strsep(&rest, "\n");
    char *colon = rest ? strrchr(lines[PLACE], ':') : NULL;
    if (!colon)
        return false;
    *colon = '\0';
    *fault = (struct fault){
        .kind = lines[KIND], .report = rest, .is_unconfirmed = !string_equals(lines[VERDICT], "confirmed")};
    read_access(fault);
    struct frame frame = {"", 0, lines[FUNCTION], lines[PLACE], strtol(colon + 1, NULL, 10)};
    fault_locate(arena, (frame_list){&frame, frame.function[0] != '\0', 0}, "/.", fault);
    return true;
}

/* glibc has these only from 2.32 on. They are part of a bug's identity. */
static const char *name_of_signal(int number)
{
#define ROW(name) [SIG##name] = #name
    static const char *const names[] = {ROW(HUP),  ROW(INT),  ROW(QUIT), ROW(ILL),    ROW(TRAP), ROW(ABRT),
                                        ROW(BUS),  ROW(FPE),  ROW(KILL), ROW(USR1),   ROW(SEGV), ROW(USR2),
                                        ROW(PIPE), ROW(ALRM), ROW(TERM), ROW(STKFLT), ROW(XCPU), ROW(XFSZ),
                                        ROW(PROF), ROW(POLL), ROW(PWR),  ROW(VTALRM), ROW(SYS)};
#undef ROW
    return (size_t)number < COUNT_OF(names) ? names[number] : NULL;
}

struct fault reports_of_signal(struct arena *arena, int signal_number, const char *errors)
{
    const char *name = name_of_signal(signal_number);
    struct fault fault = {
        .kind = name ? name : string_format(arena, "signal %d", signal_number),
        .report = string_format(arena, "%sThe program died (%s), and no sanitizer gave a stack.\n",
                                reports_last_words(arena, errors), strsignal(signal_number))};
    fault_locate(arena, (frame_list){0}, "/", &fault);
    return fault;
}
