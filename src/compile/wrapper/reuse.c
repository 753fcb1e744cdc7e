#include "compile/wrapper/reuse.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/fingerprint.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/wrapper/dependencies.h"
#include "compile/wrapper/stages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct reuse {
    struct arena *arena;
    struct call call;
    string_list outputs;
    const char *here;
    struct text read; /* fingerprints */
    const char *result;
};

bool reuse_applies(struct arena *arena, const struct compiler *compiler)
{
    return environment_value(REUSE_FOLDER_VARIABLE) &&
           call_parse(arena, compiler->arguments, compiler->is_cxx_driver).makes_code;
}

/* Whether it reads or writes files that we would not know of. */
static bool has_other_files(const struct argument *argument)
{
    static const char *const marks[] = {"-Wp,-M",    "-Wa,",          "-Map",       "-save-temps",
                                        "-coverage", "-gsplit-dwarf", "-fprofile-", "-pch"};
    for (size_t i = 0; i < COUNT_OF(marks) && argument->input == INPUT_NONE; i++)
        if (strstr(argument->word, marks[i]))
            return true;
    if (argument->role == FLAG_FULL_RUN)
        return !string_starts_with(argument->word, "-W");
    return argument->input == INPUT_OTHER_SOURCE ||
           (argument->input != INPUT_NONE &&
            (!file_is_regular(argument->word) || string_starts_with(argument->word, "/dev/")));
}

static bool can_be_kept(const struct reuse *reuse)
{
    const struct call *call = &reuse->call;
    size_t inputs = 0;
    LIST_EACH (argument, call->arguments) {
        if (has_other_files(argument))
            return false;
        inputs += argument->input != INPUT_NONE;
    }
    LIST_EACH (output, reuse->outputs)
        if (string_equals(*output, "-") || string_starts_with(*output, "/dev/"))
            return false;
    return reuse->outputs.count > 0 &&
           (inputs == 1 || (call->links && !call_has_role(call, FLAG_DEPENDENCY)));
}

static bool has_changed_since(const char *path, struct timespec time)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_ctim.tv_sec != time.tv_sec ? status.st_ctim.tv_sec > time.tv_sec
                                                 : status.st_ctim.tv_nsec > time.tv_nsec);
}

/* If a file has changed since `start`, the compiler may have read it as it was before. It then gets a
 * fingerprint that no file has. */
static void note_read(struct reuse *reuse, string_list paths, const struct timespec *start)
{
    struct map seen = {.arena = reuse->arena};
    LIST_EACH (path, paths) {
        const char *whole = (*path)[0] == '/' ? *path : path_join(reuse->arena, reuse->here, *path);
        if (!map_add(&seen, whole))
            continue;
        uint64_t value = fingerprint_of(whole);
        fingerprint_add(&reuse->read,
                        (struct fingerprint){whole, start && has_changed_since(whole, *start) ? 1 : value});
    }
}

static uint64_t key_of(const struct reuse *reuse, const struct compiler *compiler)
{
    uint64_t key = hash_pair(hash_string(reuse->here), hash_string(text_string(&reuse->read)));
    LIST_EACH (word, compiler->program)
        key = hash_pair(key, hash_string(*word));
    LIST_EACH (argument, reuse->call.arguments)
        key = hash_pair(hash_pair(key, hash_string(argument->word)),
                        hash_string(argument->value ? argument->value : ""));
    for (char **variable = environ; *variable; variable++)
        key += compiler_reads_variable(*variable) ? hash_string(*variable) : 0;
    return key;
}

static const char *part_of(const struct reuse *reuse, const char *name)
{
    return path_join(reuse->arena, reuse->result, name);
}

static const char *copy_of(const struct reuse *reuse, size_t output)
{
    return string_format(reuse->arena, "%s/%zu", reuse->result, output);
}

/* The list `kept` has the result's own files, among them the list `read`. */
static bool restore(struct reuse *reuse)
{
    struct arena *arena = reuse->arena;
    const char *kept = fingerprints_unseal(file_read_or_empty(arena, part_of(reuse, "kept"))),
               *read = file_read_or_empty(arena, part_of(reuse, "read"));
    if (!kept || !fingerprints_hold(fingerprints_parse(arena, kept)) ||
        !fingerprints_hold(fingerprints_parse(arena, read)))
        return false;
    for (size_t i = 0; i < reuse->outputs.count; i++) {
        unlink(reuse->outputs.items[i]);
        if (!file_copy(copy_of(reuse, i), reuse->outputs.items[i], &(struct error){0}))
            return false;
    }
    if (reuse->call.links)
        chmod(reuse->outputs.items[0], 0755);
    utimensat(AT_FDCWD, reuse->result, NULL, 0);
    reuse->read.length = 0;
    text_add(&reuse->read, read);
    return true;
}

/* If this fails, the next build compiles again. */
static void keep(const struct reuse *reuse)
{
    struct arena *arena = reuse->arena;
    struct error ignored;
    string_list parts = {0};
    STRINGS_ADD(arena, &parts, part_of(reuse, "read"), part_of(reuse, "output"), part_of(reuse, "errors"),
                part_of(reuse, "labels"));
    bool is_kept = file_write(parts.items[0], text_string(&reuse->read), reuse->read.length, &ignored);
    for (size_t i = 0; i < reuse->outputs.count && is_kept; i++) {
        strings_add(arena, &parts, copy_of(reuse, i));
        is_kept = file_copy(reuse->outputs.items[i], copy_of(reuse, i), &ignored);
    }
    struct text lines = {.arena = arena};
    LIST_EACH (part, parts)
        fingerprint_add(&lines, (struct fingerprint){*part, fingerprint_of(*part)});
    const char *sealed = fingerprints_seal(arena, text_string(&lines));
    if (is_kept)
        file_write(part_of(reuse, "kept"), sealed, strlen(sealed), &ignored);
}

static bool compile(struct reuse *reuse, string_list arguments, int *status, struct error *error)
{
    struct arena *arena = reuse->arena;
    struct process process = {.output = part_of(reuse, "output"), .errors = part_of(reuse, "errors")};
    strings_add(arena, &process.arguments, path_of_sibling(arena, "finecov-cc"));
    strings_add_all(arena, &process.arguments, arguments);
    STRINGS_ADD(arena, &process.environment, REUSE_FOLDER_VARIABLE,
                string_format(arena, "FINECOV_LOG=%s", part_of(reuse, "labels")));
    dependencies_ask(arena, reuse->result, &process.environment);
    folder_remove(reuse->result);
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    if (!folder_create(reuse->result, error) || !process_run(&process, status, error))
        return false;
    string_list paths = dependencies_named(arena, &reuse->call);
    bool is_known = dependencies_found(arena, &reuse->call, reuse->result, &paths);
    reuse->read.length = 0;
    note_read(reuse, paths, &start);
    if (*status == 0 && !is_known)
        text_add(&reuse->read, "headers that are not known\n");
    if (*status == 0 && is_known && can_be_kept(reuse))
        keep(reuse);
    return true;
}

static bool add_to_log(const char *variable, const char *lines, struct error *error)
{
    return !environment_value(variable) || !lines[0] ||
           file_append(environment_value(variable), lines, error);
}

bool reuse_run(struct arena *arena, const struct compiler *compiler, string_list arguments, int *status,
               struct error *error)
{
    struct reuse reuse = {.arena = arena,
                          .call = call_parse(arena, compiler->arguments, compiler->is_cxx_driver),
                          .here = path_absolute(arena, "."),
                          .read.arena = arena};
    reuse.outputs = call_outputs(arena, &reuse.call);
    if (dependencies_rule_file(arena, &reuse.call))
        strings_add(arena, &reuse.outputs, dependencies_rule_file(arena, &reuse.call));
    note_read(&reuse, dependencies_named(arena, &reuse.call), NULL);
    /* Calls that write no file of their own may be equal, and run at once. */
    bool is_keepable = can_be_kept(&reuse);
    reuse.result = string_format(arena, "%s/%016" PRIx64, environment_value(REUSE_FOLDER_VARIABLE),
                                 is_keepable ? key_of(&reuse, compiler) : (uint64_t)getpid());
    *status = 0;
    if (!(is_keepable && restore(&reuse)) && !compile(&reuse, arguments, status, error))
        return false;
    outcome_print(
        &(struct outcome){.output = part_of(&reuse, "output"), .errors = part_of(&reuse, "errors")});
    bool is_logged = add_to_log("FINECOV_LOG", file_read_or_empty(arena, part_of(&reuse, "labels")), error) &&
                     add_to_log(REUSE_LOG_VARIABLE, text_string(&reuse.read), error);
    if (*status == 0 && call_has_input(&reuse.call, INPUT_C))
        is_logged = is_logged && add_to_log(REUSE_LOG_VARIABLE, REUSE_COMPILED_C, error);
    if (!file_exists(part_of(&reuse, "kept")))
        folder_remove(reuse.result);
    return is_logged;
}
