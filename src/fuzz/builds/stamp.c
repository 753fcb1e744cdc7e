#include "fuzz/builds/stamp.h"

#include "base/file.h"
#include "base/fingerprint.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "compile/compiler/compiler.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static uint64_t with_all(uint64_t key, string_list words)
{
    LIST_EACH (word, words)
        key = hash_pair(key, hash_string(*word));
    return hash_pair(key, words.count);
}

/* The one that is named may be a driver for another, whose version it prints. */
static uint64_t hash_version(const struct build_context *context, const struct compiler_scripts *scripts)
{
    enum { PATIENCE_MS = 30000 };
    struct arena *arena = context->arena;
    struct process process = {.input = "/dev/null",
                              .output = path_join(arena, context->folder->scratch, "version"),
                              .errors = "/dev/null"};
    strings_add_all(arena, &process.arguments, scripts->compiler);
    strings_add(arena, &process.arguments, "--version");
    process_run_within(&process, PATIENCE_MS, &(int){0}, &(struct error){0});
    return fingerprint_of(process.output);
}

static uint64_t hash_variable(const struct build_context *context, const char *variable)
{
    const char *value = strchr(variable, '=');
    bool names_file = value && !path_below(context->folder->path, value + 1) &&
                      !path_below(context->folder->build_work, value + 1);
    return hash_pair(hash_string(variable), names_file ? fingerprint_of(value + 1) : 0);
}

uint64_t stamp_of_tools(const struct build_context *context, const struct compiler_scripts *scripts)
{
    struct arena *arena = context->arena;
    uint64_t key = with_all(with_all(hash_version(context, scripts), scripts->compiler), scripts->last_flags);
    key = hash_pair(key, fingerprint_of(path_of_sibling(arena, "finecov")));
    key = hash_pair(key, fingerprint_of(path_of_sibling(arena, "finecov-cc")));
    LIST_EACH (word, scripts->compiler) {
        const char *program = (*word)[0] == '-' ? NULL : process_find(arena, *word);
        key = hash_pair(key, program ? fingerprint_of(program) : 0);
    }
    LIST_EACH (variable, scripts->environment)
        key = hash_pair(key, hash_variable(context, *variable));
    for (char **variable = environ; *variable; variable++)
        key += compiler_reads_variable(*variable) ? hash_variable(context, *variable) : 0;
    return key;
}

/* These differ from one terminal to the next, and no build reads them. */
static bool is_of_terminal(const char *variable)
{
    static const char *const starts[] = {"_=",       "OLDPWD=", "PWD=",   "SHLVL=", "TMPDIR=",  "TERM",
                                         "COLUMNS=", "LINES=",  "SSH_",   "XDG_",   "DISPLAY=", "WINDOWID",
                                         "TMUX",     "DBUS_",   "GNOME_", "VSCODE_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(variable, starts[i]))
            return true;
    return false;
}

uint64_t stamp_of_recipe(const struct build_context *context, uint64_t tools)
{
    const struct target *target = context->settings.target;
    uint64_t key = tools;
    if (!target->tree)
        return with_all(with_all(hash_pair(key, hash_string(target->home)), target->sources), target->flags);
    key = hash_pair(hash_pair(key, context->tree_digest), hash_string(target->build_command));
    for (char **variable = environ; *variable; variable++)
        key += is_of_terminal(*variable) || strstr(*variable, "SAN_OPTIONS=") ? 0 : hash_string(*variable);
    return hash_pair(key, hash_string(target->program_folder ? target->program_folder : target->program));
}

static const char *results_of_all_tools(const struct build_context *context, const struct variant *variant)
{
    return string_format(context->arena, "%s/compiled/%s", context->folder->build_work, variant->name);
}

const char *stamp_results(const struct build_context *context, const struct variant *variant)
{
    return string_format(context->arena, "%s/%016" PRIx64, results_of_all_tools(context, variant),
                         variant->tools);
}

const char *stamp_log(const struct build_context *context, const struct variant *variant)
{
    return path_join(context->arena, variant->folder, "read.log");
}

static const char *stamp_path(const struct build_context *context, const struct variant *variant)
{
    return string_format(context->arena, "%s/stamp-%016" PRIx64, variant->folder, variant->recipe);
}

bool stamp_holds(const struct build_context *context, struct variant *variant)
{
    struct arena *arena = arena_new();
    const char *lines = fingerprints_unseal(file_read_or_empty(arena, stamp_path(context, variant)));
    bool holds = lines && fingerprints_hold(fingerprints_parse(arena, lines));
    variant->digest = holds ? hash_pair(variant->recipe, hash_string(lines)) : 0;
    arena_free(arena);
    return holds;
}

static void remove_unused_results(struct arena *arena, const struct build_context *context,
                                  const struct variant *variant)
{
    enum { CLOCK_ERROR_MS = 1000 };
    const char *ours = stamp_results(context, variant);
    string_list paths = {0};
    folder_list(arena, results_of_all_tools(context, variant), &paths, &(struct error){0});
    folder_list(arena, ours, &paths, &(struct error){0});
    LIST_EACH (path, paths)
        if (path_below(ours, *path) ? !file_is_newer(*path, clock_ms() - variant->start_ms + CLOCK_ERROR_MS)
                                    : !string_equals(*path, ours))
            folder_remove(*path);
}

/* The tree's digest stands for the files of its copy. What the build has made and removed again does not
 * count. */
static void add_read(struct text *lines, const struct build_context *context, const struct variant *variant)
{
    struct arena *arena = lines->arena;
    struct map seen = {.arena = arena};
    fingerprint_list read = fingerprints_parse(arena, file_read_or_empty(arena, stamp_log(context, variant)));
    LIST_EACH (each, read) {
        /* A file that was edited during the build has two fingerprints, and only one of them can hold. */
        if (!map_add(&seen, string_format(arena, "%016" PRIx64 "%s", each->value, each->path)))
            continue;
        const char *path = each->path[0] ? path_absolute(arena, each->path) : "";
        if (!path_below(context->folder->work, path) && !path_below(context->folder->build_work, path) &&
            (!each->value || !path[0] || file_exists(path)))
            fingerprint_add(lines, *each);
    }
}

bool stamp_write(const struct build_context *context, struct variant *variant, struct error *error)
{
    struct text lines = {.arena = arena_new()};
    string_list made = folder_find_libraries(lines.arena, variant->folder);
    STRINGS_ADD(lines.arena, &made, variant->program.path, variant->label_log);
    LIST_EACH (path, made)
        fingerprint_add(&lines, (struct fingerprint){*path, fingerprint_of(*path)});
    add_read(&lines, context, variant);
    variant->digest = hash_pair(variant->recipe, hash_string(text_string(&lines)));
    remove_unused_results(lines.arena, context, variant);
    const char *sealed = fingerprints_seal(lines.arena, text_string(&lines));
    bool is_written = file_write(stamp_path(context, variant), sealed, strlen(sealed), error);
    arena_free(lines.arena);
    return is_written;
}
