#include "crashes/fault.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUPING_FRAMES = 3,
    HASHED_FRAMES = 16,
    RECURSION_FRAMES = 60,
    LINES_BEFORE = 5,
    MOST_LINE_BYTES = 400
};

struct frame {
    const char *function, *file, *module, *offset; /* the first two are NULL if unknown */
    long number, line;
};

typedef LIST(struct frame) frame_list;

static const char *known(const char *field)
{
    return field[0] && !string_equals(field, "<null>") && !string_equals(field, "??") ? field : NULL;
}

static const char *relative(const char *root, const char *file)
{
    const char *below = file ? path_below(root, file) : NULL;
    while (below && string_starts_with(below, "./"))
        below += 2;
    return below ? below : file;
}

static bool read_frame(struct arena *arena, const char *line, const char *root, struct frame *frame)
{
    char *rest = string_starts_with(line, "#frame\t") ? arena_string(arena, line) : NULL;
    const char *fields[7];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i] = strsep(&rest, "\t");
        if (!fields[i])
            return false;
    }
    *frame = (struct frame){.number = strtol(fields[1], NULL, 10),
                            .function = known(fields[2]),
                            .file = relative(root, known(fields[3])),
                            .line = strtol(fields[4], NULL, 10),
                            .module = path_name(fields[5]),
                            .offset = fields[6]};
    return true;
}

static const char *describe_frame(struct arena *arena, const struct frame *frame)
{
    const char *function = frame->function ? frame->function : "?";
    if (!frame->file)
        return string_format(arena, "%s %s+%s", function, frame->module, frame->offset);
    return frame->line > 0 ? string_format(arena, "%s %s:%ld", function, frame->file, frame->line)
                           : string_format(arena, "%s %s", function, frame->file);
}

static bool starts_with_any(const char *string, const char *const *prefixes)
{
    for (; string && *prefixes; prefixes++)
        if (string_starts_with(string, *prefixes))
            return true;
    return false;
}

static bool is_runtime(const struct frame *frame)
{
    static const char *const modules[] = {"libc.so",  "libc-",      "libm.so",     "ld-",       "libasan",
                                          "libubsan", "liblsan",    "libclang_rt", "libstdc++", "libgcc_s",
                                          "libc++",   "libpthread", NULL};
    static const char *const functions[] = {"__asan",         "__ubsan", "__msan",   "__lsan",
                                            "__sanitizer",    "__wrap_", "fuzzer::", "__interceptor",
                                            "___interceptor", NULL};
    return starts_with_any(frame->module, modules) || starts_with_any(frame->function, functions) ||
           (frame->file && (strstr(frame->file, "compiler-rt/") || strstr(frame->file, "libhfuzz/") ||
                            string_ends_with(frame->file, "finecov-support.c")));
}

/* A sanitizer that is linked into the program has no source lines there. */
static frame_list own_frames(struct arena *arena, frame_list stack)
{
    frame_list outside_runtime = {0}, with_source = {0};
    LIST_EACH (frame, stack) {
        if (is_runtime(frame))
            continue;
        LIST_PUSH(arena, outside_runtime, *frame);
        if (frame->file && (frame->line > 0 || frame->file[0] == '/' || strchr(frame->file, '.')) &&
            !string_ends_with(frame->file, ".o"))
            LIST_PUSH(arena, with_source, *frame);
    }
    return with_source.count > 0 ? with_source : outside_runtime;
}

/* Where in a recursion the stack ran out is chance. So it is known by the functions that repeat. */
static uint64_t hash_recursion(struct arena *arena, frame_list frames)
{
    string_list seen = {0}, repeated = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i < frames.count && i < RECURSION_FRAMES; i++) {
        const char *function = frames.items[i].function ? frames.items[i].function : frames.items[i].offset;
        if (strings_contain(seen, function) && !strings_contain(repeated, function)) {
            strings_add(arena, &repeated, function);
            hash += hash_string(function);
        }
        strings_add(arena, &seen, function);
    }
    return hash;
}

static void identify(struct arena *arena, frame_list stack, struct fault *fault)
{
    fault->addresses = fault->identity = hash_string(fault->kind);
    for (size_t i = 0; i < stack.count && i < HASHED_FRAMES; i++)
        fault->addresses = hash_pair(fault->addresses, hash_pair(hash_string(stack.items[i].module),
                                                                 hash_string(stack.items[i].offset)));
    frame_list own = own_frames(arena, stack);
    uint64_t recursion = string_equals(fault->kind, "stack-overflow") ? hash_recursion(arena, own) : 0;

    for (size_t i = 0; i < own.count && i < GROUPING_FRAMES; i++) {
        const char *description = describe_frame(arena, &own.items[i]);
        strings_add(arena, &fault->frames, description);
        fault->place = hash_pair(
            fault->place, hash_string(i > 0 && own.items[i].function ? own.items[i].function : description));
    }
    fault->identity = hash_pair(fault->identity, recursion ? recursion : fault->place);
}

/* From "SUMMARY: AddressSanitizer: heap-buffer-overflow ...", or NULL. */
static const char *kind_in_summary(struct arena *arena, const char *line)
{
    static const char mark[] = "Sanitizer: ";
    const char *kind = string_starts_with(line, "SUMMARY: ") ? strstr(line, mark) : NULL;
    if (!kind)
        return NULL;
    kind += strlen(mark);
    return isdigit((unsigned char)*kind) ? "leak" : arena_copy(arena, kind, strcspn(kind, " "));
}

static bool starts_report(const char *line)
{
    return strstr(line, ": runtime error: ") ||
           (strstr(line, "Sanitizer: ") && (strstr(line, "==ERROR: ") || strstr(line, "WARNING: ")));
}

static string_list split_lines(struct arena *arena, const char *text)
{
    string_list lines = {0};
    char *rest = arena_string(arena, text);
    for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n"))
        strings_add(arena, &lines, line);
    return lines;
}

/* The program's last words may say more than the report, as those of assert do. */
static void add_lines(struct text *report, string_list lines, size_t start, size_t end)
{
    for (size_t i = end - start > LINES_BEFORE ? end - LINES_BEFORE : start; i < end; i++)
        if (lines.items[i][strspn(lines.items[i], "=")])
            text_add_format(report, "%.*s\n", MOST_LINE_BYTES, lines.items[i]);
}

static struct fault read_report(struct arena *arena, string_list lines, const char *root, struct text report)
{
    frame_list stack = {0};
    size_t stacks = 0;
    LIST_EACH (line, lines) {
        struct frame frame;
        if (!read_frame(arena, *line, root, &frame)) {
            text_add_format(&report, "%s\n", *line);
            continue;
        }
        text_add_format(&report, "    #%ld %s\n", frame.number, describe_frame(arena, &frame));
        stacks += frame.number == 0;
        if (stacks == 1)
            LIST_PUSH(arena, stack, frame);
    }
    struct fault fault = {.kind = kind_in_summary(arena, lines.items[lines.count - 1]),
                          .report = text_string(&report),
                          .is_undefined = strstr(lines.items[0], ": runtime error: ") != NULL};
    fault.only_reads = lines.count > 1 && string_starts_with(lines.items[1], "READ of size") &&
                       string_ends_with(fault.kind, "flow");
    identify(arena, stack, &fault);
    return fault;
}

fault_list faults_parse(struct arena *arena, const char *errors, const char *root)
{
    fault_list faults = {0};
    string_list lines = split_lines(arena, errors);
    size_t after_last = 0, start = SIZE_MAX;
    for (size_t i = 0; i < lines.count; i++) {
        if (starts_report(lines.items[i]))
            start = i;
        if (start == SIZE_MAX || !kind_in_summary(arena, lines.items[i]))
            continue;
        struct text before = {.arena = arena};
        add_lines(&before, lines, after_last, start);
        LIST_PUSH(arena, faults,
                  read_report(arena, (string_list){lines.items + start, i + 1 - start, 0}, root, before));
        after_last = i + 1;
        start = SIZE_MAX;
    }
    return faults;
}

struct fault fault_of_signal(struct arena *arena, int signal_number, const char *errors)
{
    const char *name = sigabbrev_np(signal_number);
    struct fault fault = {.kind = name ? name : string_format(arena, "signal %d", signal_number)};
    struct text report = {.arena = arena};
    string_list lines = split_lines(arena, errors);
    add_lines(&report, lines, 0, lines.count);
    text_add_format(&report, "The program died (%s), and no sanitizer gave a stack.\n",
                    strsignal(signal_number));
    fault.report = text_string(&report);
    identify(arena, (frame_list){0}, &fault);
    return fault;
}
