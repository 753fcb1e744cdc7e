#include "fuzz/bugs/symbols.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LOOKUP_MS = 30000 };

static uint64_t key_of(struct frame address)
{
    return hash_pair(hash_string(address.module), address.offset);
}

static frame_list *slot_of(struct symbols *symbols, struct frame address)
{
    uint64_t key = key_of(address);
    return map_slot(&symbols->known, &key, sizeof key, sizeof(frame_list));
}

bool symbols_is_system_module(const char *module)
{
    static const char *const names[] = {"libc.so",     "libc-",     "libm.so",  "ld-",
                                        "libasan",     "libubsan",  "liblsan",  "libc++",
                                        "libclang_rt", "libstdc++", "libgcc_s", "libpthread"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_starts_with(path_name(module), names[i]))
            return true;
    return false;
}

void symbols_read(struct symbols *symbols, const char *module, const char *answers)
{
    struct arena *arena = symbols->known.arena;
    struct frame address = {.module = arena_string(arena, module)};
    char *rest = arena_string(arena, answers);
    for (const char *line = strsep(&rest, "\n"); rest; line = strsep(&rest, "\n")) {
        if (string_starts_with(line, "0x")) {
            address.offset = strtoull(line, NULL, 16);
            continue;
        }
        char *place = strsep(&rest, "\n"), *colon = strrchr(place, ':');
        struct frame frame = address;
        frame.function = string_equals(line, "??") ? NULL : line;
        if (colon && colon > place && !string_starts_with(place, "??")) {
            *colon = '\0';
            frame.file = place;
            frame.line = strtol(colon + 1, NULL, 10);
        }
        frame_list *frames = slot_of(symbols, address);
        LIST_PUSH(arena, *frames, frame);
    }
}

/* Debian's packages of one version of LLVM have only a name with that version. */
static string_list choose_tool(struct arena *arena)
{
    const char *chosen = getenv("ASAN_SYMBOLIZER_PATH");
    const char *tool = process_find(arena, chosen && chosen[0] ? chosen : "llvm-symbolizer");
    glob_t versions = {0};
    if (!tool && glob("/usr/bin/llvm-symbolizer-*", 0, NULL, &versions) == 0)
        tool = arena_string(arena, versions.gl_pathv[versions.gl_pathc - 1]);
    globfree(&versions);
    string_list words = {0};
    STRINGS_ADD(arena, &words, tool ? tool : "addr2line", "-a", "-f", "-i", "-C");
    if (tool && !strstr(path_name(tool), "addr2line"))
        strings_add(arena, &words, "--output-style=GNU");
    return words;
}

static void learn_module(struct symbols *symbols, const char *module, frame_list addresses)
{
    struct arena *arena = arena_new();
    struct process process = {.arguments = choose_tool(arena),
                              .input = "/dev/null",
                              .output = path_join(arena, symbols->scratch, "symbols"),
                              .errors = "/dev/null"};
    STRINGS_ADD(arena, &process.arguments, "-e", module);
    /* It would ask a server for what the file lacks. */
    strings_add(arena, &process.environment, "DEBUGINFOD_URLS");
    struct map asked = {.arena = arena};
    LIST_EACH (address, addresses) {
        const char *word = string_format(arena, "0x%" PRIx64, address->offset);
        if (string_equals(address->module, module) && slot_of(symbols, *address)->count == 0 &&
            map_add(&asked, word))
            strings_add(arena, &process.arguments, word);
    }
    if (process_run_within(&process, LOOKUP_MS, &(int){0}, &(struct error){0}))
        symbols_read(symbols, module, file_read_or_empty(arena, process.output));
    arena_free(arena);
}

void symbols_learn(struct symbols *symbols, frame_list addresses)
{
    struct map modules = {.arena = arena_new()};
    LIST_EACH (address, addresses)
        if (slot_of(symbols, *address)->count == 0 && !symbols_is_system_module(address->module) &&
            file_is_regular(address->module) && map_add(&modules, address->module))
            learn_module(symbols, address->module, addresses);
    arena_free(modules.arena);
}

void symbols_add_frames(struct arena *arena, const struct symbols *symbols, struct frame address,
                        frame_list *frames)
{
    uint64_t key = key_of(address);
    const frame_list *known = map_find(&symbols->known, &key, sizeof key);
    if (!known || known->count == 0) {
        LIST_PUSH(arena, *frames, address);
        return;
    }
    LIST_EACH (frame, *known)
        LIST_PUSH(arena, *frames, *frame);
}
