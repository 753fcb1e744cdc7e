#include "fuzz/builds/variant.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "compile/compiler/call.h"
#include "compile/wrapper/reuse.h"
#include "fuzz/builds/recipe.h"
#include "fuzz/builds/stamp.h"
#include "fuzz/builds/tree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOG_LINES = 20, LONGEST_LINE = 500 };

static const char *inside(const struct build_context *context, const struct variant *variant,
                          const char *name)
{
    return path_join(context->arena, variant->folder, name);
}

static const char *program_folder_of(const struct build_context *context, const struct variant *variant)
{
    return path_join(context->arena, inside(context, variant, "source"),
                     context->settings.target->program_folder);
}

string_list variant_harnesses(const struct build_context *context, const struct variant *variant)
{
    string_list paths = {0}, harnesses = {0};
    folder_list(context->arena, program_folder_of(context, variant), &paths, &(struct error){0});
    LIST_EACH (path, paths)
        if (file_is_program(*path) && file_has(*path, "LLVMFuzzerTestOneInput"))
            strings_add(context->arena, &harnesses, *path);
    return harnesses;
}

const char *variant_program(const struct build_context *context, const struct variant *variant)
{
    const struct target *target = context->settings.target;
    if (variant->given)
        return variant->given;
    if (target->program_folder && !target->program) {
        string_list harnesses = variant_harnesses(context, variant);
        return harnesses.count > 0
                   ? harnesses.items[0]
                   : path_join(context->arena, program_folder_of(context, variant), "harness");
    }
    return target->tree ? path_join(context->arena, inside(context, variant, "source"), target->program)
                        : inside(context, variant, "program");
}

static bool run_tool(const struct build_context *context, const struct variant *variant,
                     struct process process, struct error *error)
{
    process.input = "/dev/null";
    process.output = process.errors = variant->log;
    int status = 0;
    return process_run_tool(&process, PROCESS_TOOL_MS, &status, error) &&
           (status == 0 ||
            FAIL(error, "%s cannot build a small C file:\n%s\ncheck it with `finecov doctor`",
                 process.arguments.items[0], logfile_tail(context->arena, variant->log, LOG_LINES)));
}

/* Makes support.o of a file of ours. */
static bool compile_support(const struct build_context *context, const struct variant *variant,
                            string_list compiler, const struct toolchain *toolchain, const char *text,
                            struct error *error)
{
    struct arena *arena = context->arena;
    const char *source = inside(context, variant, "finecov-support.c");
    struct process compile = {.environment = toolchain->environment};
    strings_add_all(arena, &compile.arguments, compiler);
    STRINGS_ADD(arena, &compile.arguments, "-w", "-fPIC", "-c", source, "-o",
                inside(context, variant, "support.o"));
    if (strings_contain(context->settings.target->flags, "-m32"))
        strings_add(arena, &compile.arguments, "-m32");
    return file_write(source, text, strlen(text), error) && run_tool(context, variant, compile, error);
}

/* Our driver if the fuzzer has none for this build, or else the fuzzer's glue. */
static bool add_support(const struct build_context *context, const struct variant *variant,
                        struct compiler_scripts *scripts, struct toolchain *toolchain, struct error *error)
{
    const struct build_settings *settings = &context->settings;
    const char *object = inside(context, variant, "support.o"), *glue = settings->fuzzer->glue;
    if (!toolchain->engine) {
        /* As an archive, it gives way to a main of the program's own. */
        toolchain->engine = inside(context, variant, "driver.a");
        struct process archive = {0};
        STRINGS_ADD(context->arena, &archive.arguments, "ar", "rc", toolchain->engine, object);
        return compile_support(context, variant, scripts->compiler, toolchain, embedded_driver, error) &&
               run_tool(context, variant, archive, error);
    }
    if (!build_is_run_by_fuzzer(variant->kind) || !glue)
        return true;
    scripts->linked = object;
    return compile_support(context, variant, scripts->compiler, toolchain, glue, error);
}

static void describe_files(const struct build_context *context, const struct variant *variant,
                           const char *engine, struct process *build)
{
    struct arena *arena = context->arena;
    const struct target *target = context->settings.target;
    strings_add(arena, &build->arguments, inside(context, variant, "bin/cc"));
    strings_add_all(arena, &build->arguments, target->sources);
    strings_add_all(arena, &build->arguments, target->flags);
    if (context->is_harness || !context->knows_kind)
        STRINGS_ADD(arena, &build->arguments, "-x", "none", engine);
    struct call call = call_parse(arena, target->sources, false);
    if (call_has_input(&call, INPUT_CXX))
        strings_add(arena, &build->arguments, "-lstdc++");
    STRINGS_ADD(arena, &build->arguments, "-lm", "-o", variant_program(context, variant));
    strings_add(arena, &build->environment, "LC_ALL=C");
}

/* The nearest folder on the path that exists, with its links resolved. */
static const char *real_folder_of(struct arena *arena, const char *path)
{
    while (!file_is_folder(path))
        path = path_folder(arena, path);
    return path_absolute(arena, path);
}

static bool check_program_is_ours(const struct build_context *context, const struct variant *variant,
                                  struct error *error)
{
    const char *folder =
        real_folder_of(context->arena, path_folder(context->arena, variant_program(context, variant)));
    return path_below(variant->folder, folder) ||
           FAIL(error,
                "a link leads %s out of --source, to %s, which all builds would share\nbuild in a real "
                "folder of the tree",
                context->settings.target->program, folder);
}

static bool describe_project(const struct build_context *context, const struct variant *variant,
                             const char *engine, struct process *build, struct error *error)
{
    struct arena *arena = context->arena;
    if (strchr(variant->folder, ':'))
        return FAIL(error, "%s has a colon, so its compilers cannot go on PATH\ngive -o another folder",
                    variant->folder);
    build->folder = inside(context, variant, "source");
    STRINGS_ADD(arena, &build->arguments, "/bin/sh", "-c", context->settings.target->build_command);
    const char *path = getenv("PATH"), *options = getenv("ASAN_OPTIONS");
    /* A cache in front would take the scripts of two builds for one compiler, and git would find the user's
     * repository above the copy. Programs that the build itself runs often leak. */
    STRINGS_ADD(
        arena, &build->environment, "CC=cc", "CXX=c++", "CCACHE_DISABLE=1",
        string_format(arena, "PATH=%s:%s", inside(context, variant, "bin"), path ? path : "/bin:/usr/bin"),
        string_format(arena, "PWD=%s", build->folder), string_format(arena, "LIB_FUZZING_ENGINE=%s", engine),
        string_format(arena, "GIT_CEILING_DIRECTORIES=%s", variant->folder),
        string_format(arena, "ASAN_OPTIONS=detect_leaks=0:%s", options ? options : ""));
    if (!tree_copy(context->snapshot, build->folder, error) ||
        !check_program_is_ours(context, variant, error))
        return false;
    /* One from an earlier build would look up to date. */
    unlink(variant_program(context, variant));
    return true;
}

static bool copy_part(struct arena *arena, struct target_part part, const char *snapshot, struct error *error)
{
    const char *to = path_join(arena, snapshot, part.to), *folder = real_folder_of(arena, to);
    if (file_exists(snapshot) && !string_equals(folder, snapshot) && !path_below(snapshot, folder))
        return FAIL(error,
                    "a link leads %s out of the checkout, so copying there would change %s\nput a real "
                    "folder in the place of the link",
                    part.to, folder);
    return tree_copy(part.from, to, error);
}

bool build_context_take_snapshot(struct build_context *context, struct error *error)
{
    const struct target *target = context->settings.target;
    if (!target->tree || context->snapshot)
        return true;
    const char *snapshot = path_join(context->arena, context->folder->builds, "snapshot");
    folder_remove(snapshot);
    bool is_copied = target->parts.count > 0 || tree_copy(target->tree, snapshot, error);
    LIST_EACH (part, target->parts)
        is_copied = is_copied && copy_part(context->arena, *part, snapshot, error);
    context->snapshot = is_copied ? snapshot : NULL;
    return is_copied;
}

void variant_place(struct arena *arena, struct variant *variant, const char *builds)
{
    variant->folder = path_join(arena, builds, variant->name);
    variant->log = path_join(arena, variant->folder, "build.log");
    variant->label_log = path_join(arena, variant->folder, "labels.log");
}

bool variant_find_earlier(const struct build_context *context, struct variant *variant, bool *is_there,
                          struct error *error)
{
    struct toolchain toolchain;
    struct compiler_scripts scripts;
    variant_place(context->arena, variant, context->folder->builds);
    *is_there = false;
    if (variant->labels == LABELS_FRONTIER)
        return true;
    if (!recipe_choose(context, variant, &toolchain, &scripts, error))
        return false;
    variant->tools = stamp_of_tools(context, &scripts);
    variant->recipe = stamp_of_recipe(context, variant->tools);
    *is_there = stamp_holds(context, variant);
    return true;
}

bool variant_prepare(const struct build_context *context, struct variant *variant, struct process *build,
                     struct error *error)
{
    struct arena *arena = context->arena;
    variant_place(arena, variant, context->folder->builds);
    folder_remove(variant->folder);
    struct toolchain toolchain;
    struct compiler_scripts scripts;
    if (!recipe_choose(context, variant, &toolchain, &scripts, error) ||
        !add_support(context, variant, &scripts, &toolchain, error))
        return false;
    scripts.engine = toolchain.engine;
    if (variant->recipe)
        STRINGS_ADD(arena, &scripts.environment,
                    string_format(arena, REUSE_FOLDER_VARIABLE "=%s", stamp_results(context, variant)),
                    string_format(arena, REUSE_LOG_VARIABLE "=%s", stamp_log(context, variant)));
    *build = (struct process){.input = "/dev/null", .output = variant->log, .errors = variant->log};
    strings_add_all(arena, &build->environment, toolchain.environment);
    if (!compiler_scripts_write(arena, inside(context, variant, "bin"), &scripts, error))
        return false;
    if (context->settings.target->tree)
        return describe_project(context, variant, toolchain.engine, build, error);
    describe_files(context, variant, toolchain.engine, build);
    return true;
}

int64_t variant_time_limit_ms(const struct build_settings *settings)
{
    enum { LEAST_MS = 6 * 60 * 60 * 1000 };
    return settings->time_ms > LEAST_MS ? settings->time_ms : LEAST_MS;
}

/* In the words of GNU ld, gold and lld. */
static bool lacks_harness(const char *log)
{
    return strstr(log, "undefined reference to `LLVMFuzzerTestOneInput'") ||
           strstr(log, "undefined reference to 'LLVMFuzzerTestOneInput'") ||
           strstr(log, "undefined symbol: LLVMFuzzerTestOneInput");
}

static bool has_two_mains(const char *log)
{
    return strstr(log, "multiple definition of `main'") || strstr(log, "multiple definition of 'main'") ||
           strstr(log, "duplicate symbol: main");
}

bool variant_refuse_main(const struct fuzzer *fuzzer, struct error *error)
{
    return FAIL(error,
                "%s needs a harness, and the program has a main of its own\n"
                "define LLVMFuzzerTestOneInput in its place, or choose --fuzzer afl",
                fuzzer->title);
}

/* A build command without `set -e` may go on after it. The first line of a compiler's or a linker's, or NULL.
 */
static const char *find_error(struct arena *arena, const struct variant *variant)
{
    const char *log = file_read_or_empty(arena, variant->log), *line = strstr(log, " error: ");
    while (line && line > log && line[-1] != '\n')
        line--;
    return line
               ? string_format(arena, "%.*s",
                               (int)(strcspn(line, "\n") < LONGEST_LINE ? strcspn(line, "\n") : LONGEST_LINE),
                               line)
               : NULL;
}

bool variant_check_for_errors(struct arena *arena, const struct variant *variant, struct error *error)
{
    const char *line = find_error(arena, variant);
    return !line || FAIL(error,
                         "the %s build ends well, but a part of it has failed, as %s shows:\n%s\n"
                         "fix that, and join the steps of --build with && so that it stops there",
                         variant->name, variant->log, line);
}

bool variant_refuse_other_compiler(struct error *error)
{
    return FAIL(error, "the build compiled no C file through finecov\nmake it use $CC, or cc, gcc or clang "
                       "without a path, and let it compile anew");
}

static bool explain_failure(const struct build_context *context, const struct variant *variant, int exit_code,
                            struct error *error)
{
    const char *tail = logfile_tail(context->arena, variant->log, LOG_LINES);
    const char *cure = variant->kind == BUILD_COMPANION && !context->settings.fuzzer->needs_companion
                           ? "add --no-cmplog to do without this build"
                       : !context->settings.target->tree
                           ? "fix what the compiler reports; its flags go after --"
                       : context->settings.target->program_folder
                           ? "install what the Dockerfile installs, and put its other steps at the top of "
                             "build.sh; that must use $SRC, $OUT and $WORK, not /src or /out"
                       : strchr(variant->folder, ' ')
                           ? "many builds fail in a path with a space, so try another -o; or else fix --build"
                           : "fix --build. It runs in a copy of --source alone, without objects, build "
                             "folders or CMake's makefiles, and cc and gcc are the fuzzer's compiler";
    if (!campaign_folder_check_room(context->folder, error))
        return false;
    if (exit_code == PROCESS_TIMED_OUT)
        return FAIL(error,
                    "the %s build has not ended in time. This is the end of %s:\n%s\n"
                    "make it end by itself; it may take six hours, or --time if that is more",
                    variant->name, variant->log, tail);
    if (context->settings.fuzzer->needs_harness && has_two_mains(tail))
        return variant_refuse_main(context->settings.fuzzer, error);
    /* AFL++'s compilers link a driver that yields to the program's main. */
    if (has_two_mains(tail) && lacks_harness(tail) && getenv("FINECOV_CC"))
        return FAIL(error, "the program has no AFL++ instrumentation, and got libFuzzer's main\n"
                           "unset FINECOV_CC, or set it to one of AFL++'s compilers");
    if (!context->settings.target->tree && lacks_harness(tail))
        return FAIL(error,
                    "the sources define neither main nor LLVMFuzzerTestOneInput\nadd the file that has "
                    "one of them");
    return FAIL(error, "the %s build fails with status %d. This is the end of %s:\n%s\n%s", variant->name,
                exit_code, variant->log, tail, cure);
}

string_list variant_command(const struct build_context *context, const struct variant *variant)
{
    string_list command = {0};
    strings_add(context->arena, &command, variant_program(context, variant));
    if (!context->is_harness)
        strings_add_all(context->arena, &command, context->settings.target->arguments);
    return command;
}

static bool opens_libraries(const char *path)
{
    return file_has(path, "dlopen") || file_has(path, "g_module_open");
}

string_list variant_plugins(const struct build_context *context, const struct variant *variant)
{
    string_list libraries =
        variant->given ? (string_list){0} : folder_find_libraries(context->arena, variant->folder);
    bool opens = libraries.count > 0 && opens_libraries(variant->program.path);
    LIST_EACH (library, libraries)
        opens = opens || opens_libraries(*library);
    return opens ? libraries : (string_list){0};
}

bool variant_finish(const struct build_context *context, struct variant *variant, int exit_code,
                    struct error *error)
{
    struct arena *arena = context->arena;
    const struct target *target = context->settings.target;
    const char *path = variant_program(context, variant);
    if (exit_code != 0)
        return explain_failure(context, variant, exit_code, error);
    if (!process_find(arena, path) && target->program_folder)
        return FAIL(error, "the %s build left no harness%s%s in $OUT\ncheck build.sh, and its log in %s",
                    variant->name, target->program ? " " : "", target->program ? target_name(target) : "",
                    variant->log);
    if (!process_find(arena, path))
        return FAIL(error, "the build made no program %s\nbegin --run with the program's path below --source",
                    path);
    if (!file_is_executable_binary(path))
        return FAIL(error,
                    "%s is a script, and a fuzzer needs the program itself\n"
                    "name that in --run; with libtool, add --disable-shared to configure",
                    target->tree ? target->program : path);
    if (!program_inspect(arena, variant_command(context, variant), false, &variant->program, error))
        return false;
    variant->program.conditions =
        (struct run_conditions){target->tree ? inside(context, variant, "source") : context->run_folder,
                                target->environment, context->folder->extension, context->startup_ms};
    /* AFL++'s driver reads a file behind MemorySanitizer's back, which then reports each use of the input. */
    variant->runs_only_in_fuzzer = build_is_fuzzed(variant->kind) && variant->program.is_harness &&
                                   file_has(path, "__msan_init") && file_has(path, "__afl_sharedmem_fuzzing");
    variant->is_built = true;
    return true;
}

struct subject variant_as_subject(const struct build_context *context, const struct variant *variant)
{
    struct arena *arena = context->arena;
    const struct build_settings *settings = &context->settings;
    const struct target *target = settings->target;
    const char *own = target->tree ? variant->program.conditions.folder : variant->program.path;
    struct subject subject = {.name = variant->name,
                              .program = variant->program,
                              .root = target->tree ? own : target->home,
                              .own = variant->given || settings->prebuilt ? NULL : own,
                              .home = !target->tree        ? target->home
                                      : settings->prebuilt ? own
                                                           : NULL,
                              .digest = variant->digest ? variant->digest : variant->program.build};
    strings_add_all(arena, &subject.detects, variant->sanitizers);
    bool is_plain = variant->kind == BUILD_PLAIN;
    if (!build_is_sanitized(variant->kind))
        strings_add(arena, &subject.detects,
                    is_plain                        ? "plain"
                    : variant->kind == BUILD_SEARCH ? "search"
                                                    : "labels");
    if (is_plain && settings->fuzzer->describe_replay)
        settings->fuzzer->describe_replay(arena, &settings->limits, &subject);
    return subject;
}
