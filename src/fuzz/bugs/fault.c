#include "fuzz/bugs/fault.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "fuzz/bugs/fatal_helper.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { GROUPING_FRAMES = 3, RECURSION_FRAMES = 60 };

static bool has_any(const char *string, const char *const *parts)
{
    for (; string && *parts; parts++)
        if (strstr(string, *parts))
            return true;
    return false;
}

#define HAS_ANY(string, ...) has_any((string), (const char *const[]){__VA_ARGS__, NULL})

const char *fault_family(const char *kind)
{
    return HAS_ANY(kind, "use-after-", "freed") ? "freed"
           : HAS_ANY(kind, "buffer-overflow", "buffer-underflow", "SEGV", "BUS", "unknown-crash",
                     "negative-size-param", "past the end", "before the start")
               ? "bounds"
               : kind;
}

bool fault_is_access(const char *kind)
{
    return fault_family(kind) != kind;
}

bool fault_is_arithmetic(const char *kind)
{
    return HAS_ANY(kind, "integer-overflow", "divide-by-zero", "invalid-shift-", "float-cast-", "implicit-");
}

const char *fault_sanitizer_of_undefined(const char *kind)
{
    return HAS_ANY(kind, "unsigned-", "implicit-")                                         ? "integer"
           : HAS_ANY(kind, "signed-integer-overflow", "invalid-shift-", "integer-divide-") ? "address"
                                                                                           : "undefined";
}

bool fault_only_reads(const struct fault *fault)
{
    return fault->access && string_equals(fault->access, "READ") && string_ends_with(fault->kind, "flow");
}

enum severity fault_severity(const struct fault *fault)
{
    if (fault->is_near_null)
        return SEVERITY_LOW;
    if ((fault->access && string_equals(fault->access, "WRITE")) ||
        HAS_ANY(fault->kind, "free", "use-after-", "negative-size-param"))
        return SEVERITY_HIGH;
    return fault_is_access(fault->kind) ||
                   HAS_ANY(fault->kind, "uninitialized", "out-of-bounds", "param-overlap", "mismatch")
               ? SEVERITY_MEDIUM
               : SEVERITY_LOW;
}

const char *severity_name(enum severity severity)
{
    static const char *const names[SEVERITY_COUNT] = {"high", "medium", "low"};
    return names[severity];
}

static const char *relative(const char *root, const char *file)
{
    const char *below = file ? path_below(root, file) : NULL;
    while (below && string_starts_with(below, "./"))
        below += 2;
    return below ? below : file;
}

const char *fault_describe_frame(struct arena *arena, const struct frame *frame, const char *root)
{
    const char *function = frame->function ? frame->function : "?", *file = relative(root, frame->file);
    if (!file)
        return string_format(arena, "%s %s+0x%" PRIx64, function, path_name(frame->module), frame->offset);
    return frame->line > 0 ? string_format(arena, "%s %s:%ld", function, file, frame->line)
                           : string_format(arena, "%s %s", function, file);
}

static bool is_runtime(const struct frame *frame)
{
    static const char *const starts[] = {"__asan",        "__ubsan",        "__msan",
                                         "__lsan",        "__sanitizer",    "__wrap_",
                                         "__interceptor", "___interceptor", "fuzzer::"};
    for (size_t i = 0; i < COUNT_OF(starts) && frame->function; i++)
        if (string_starts_with(frame->function, starts[i]))
            return true;
    return symbols_is_system_module(frame->module) ||
           HAS_ANY(frame->file, "compiler-rt/", "libhfuzz/", "finecov-support.c", "aflpp_driver.c");
}

/* A sanitizer that is linked into the program has no source lines there. */
static frame_list own_frames(struct arena *arena, frame_list stack)
{
    frame_list outside_runtime = {0}, with_source = {0};
    LIST_EACH (frame, stack) {
        if (is_runtime(frame))
            continue;
        LIST_PUSH(arena, outside_runtime, *frame);
        if (frame->file && (frame->line > 0 || frame->file[0] == '/'))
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
        const struct frame *frame = &frames.items[i];
        const char *function =
            frame->function ? frame->function : string_format(arena, "0x%" PRIx64, frame->offset);
        if (strings_contain(seen, function) && !strings_contain(repeated, function)) {
            strings_add(arena, &repeated, function);
            hash += hash_string(function);
        }
        strings_add(arena, &seen, function);
    }
    return hash;
}

/* Of a line, and the names of its callers. */
static uint64_t hash_from(struct arena *arena, frame_list frames, size_t first, const char *root)
{
    uint64_t hash = 0;
    for (size_t i = first; i < frames.count && i < first + GROUPING_FRAMES; i++) {
        const struct frame *frame = &frames.items[i];
        hash = hash_pair(hash, hash_string(i > first && frame->function
                                               ? frame->function
                                               : fault_describe_frame(arena, frame, root)));
    }
    return hash;
}

static bool is_fatal_helper(const struct frame *frame, const char *callee, bool is_on_purpose)
{
    if (!frame->function || fatal_helper_by_name(frame->function))
        return frame->function != NULL;
    struct arena *arena = arena_new();
    bool is_helper = is_on_purpose && frame->file &&
                     fatal_helper_by_source(arena, file_read_or_empty(arena, frame->file), frame->function,
                                            frame->line, callee);
    arena_free(arena);
    return is_helper;
}

/* A program that ends itself often does so through helpers, and the faulty line is the one that calls those.
 * Some helpers write to address 0. */
static size_t find_faulty_frame(frame_list own, const struct fault *fault)
{
    bool is_on_purpose = HAS_ANY(fault->kind, "ABRT", "ILL", "TRAP", "exit");
    size_t at = 0;
    while (
        at + 1 < own.count && (is_on_purpose || fault->is_near_null) &&
        is_fatal_helper(&own.items[at], at > 0 ? own.items[at - 1].function : NULL, is_on_purpose || at > 0))
        at++;
    return at;
}

static uint64_t hash_line_text(const struct frame *frame)
{
    struct arena *arena = arena_new();
    const char *at =
        frame->file && file_is_regular(frame->file) ? file_read_or_empty(arena, frame->file) : "";
    for (long line = 1; line < frame->line && *at; at++)
        line += *at == '\n';
    uint64_t hash = 0;
    for (; *at && *at != '\n'; at++)
        hash = isspace((unsigned char)*at) ? hash : hash_pair(hash, (unsigned char)*at);
    arena_free(arena);
    return hash;
}

void fault_locate(struct arena *arena, frame_list stack, const char *root, struct fault *fault)
{
    frame_list own = own_frames(arena, stack);
    size_t faulty = find_faulty_frame(own, fault);
    for (size_t i = 0; i < own.count && i < faulty + GROUPING_FRAMES; i++)
        strings_add(arena, &fault->frames, fault_describe_frame(arena, &own.items[i], root));
    uint64_t recursion = string_equals(fault->kind, "stack-overflow") ? hash_recursion(arena, own) : 0,
             line = 0;
    /* The helpers' lines count too, so a function that is wrongly taken for one merges nothing. */
    for (size_t i = 0; i < own.count && i <= faulty; i++) {
        const struct frame *frame = &own.items[i];
        fault->place = (struct fault_place){frame->function, relative(root, frame->file), frame->line};
        line = hash_pair(line, hash_string(frame->function ? frame->function : ""));
        /* Where a run is when its time is up is chance too. */
        if (!string_equals(fault->kind, "timeout"))
            line = hash_pair(line, frame->file
                                       ? hash_pair(hash_string(path_name(frame->file)), (uint64_t)frame->line)
                                       : frame->offset);
    }
    fault->line_text = faulty < own.count ? hash_line_text(&own.items[faulty]) : 0;
    fault->top = hash_from(arena, own, 0, root);
    fault->top_identity = hash_pair(hash_string(fault->kind), recursion ? recursion : fault->top);
    fault->stack_identity = hash_string(fault->is_near_null ? "null" : fault_family(fault->kind));
    fault->identity = hash_pair(fault->stack_identity, recursion ? recursion : line);
    for (size_t i = faulty; !recursion && i < own.count && i < faulty + GROUPING_FRAMES; i++)
        fault->stack_identity =
            hash_pair(fault->stack_identity, hash_string(own.items[i].function ? own.items[i].function : ""));
}
