#include "campaign/variant.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "campaign/shims.h"
#include "campaign/tree.h"
#include "cc/call.h"
#include "cc/compiler.h"
#include "label/root.h"
#include "unit/settings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOG_LINES = 20, HURRIED_MS = 30 * 60 * 1000 };

static const char *inside(const struct workshop *workshop, const struct variant *variant, const char *name)
{
    return path_join(workshop->arena, variant->folder, name);
}

static const char *program_of(const struct workshop *workshop, const struct variant *variant)
{
    const struct target *target = &workshop->campaign->target;
    return target->tree ? path_join(workshop->arena, inside(workshop, variant, "source"), target->program)
                        : inside(workshop, variant, "program");
}

static void add_sanitizers(struct arena *arena, const char *list, bool is_gcc, string_list *words)
{
    STRINGS_ADD(arena, words, string_format(arena, "-fsanitize=%s", list), "-fsanitize-recover=address",
                "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls");
    /* Else two calls of abort in one function become one, and so do their bugs. */
    if (is_gcc)
        STRINGS_ADD(arena, words, "-fno-crossjumping", "-fno-tree-tail-merge");
    else
        STRINGS_ADD(arena, words, "-Qunused-arguments", "-mllvm", "-enable-tail-merge=false", "-mllvm",
                    "-simplifycfg-sink-common=false");
}

/* Headers expand differently at each level of optimisation, and labels keep their ids only if all builds see
 * the same code. So each gets the flags and the macro that AFL++'s compiler would add. */
static bool choose_compiler(const struct workshop *workshop, const struct variant *variant,
                            const struct toolchain *toolchain, string_list *words, struct error *error)
{
    struct arena *arena = workshop->arena;
    const struct campaign *campaign = workshop->campaign;
    const char *name = toolchain->compiler ? toolchain->compiler : settings_variable("FINECOV_CC");
    struct compiler compiler;
    if (!compiler_named(arena, name ? name : campaign->fuzzer->compiler, (string_list){0}, &compiler, error))
        return false;
    LIST_EACH (word, compiler.program) {
        bool is_relative = strchr(*word, '/') && (*word)[0] != '/';
        strings_add(arena, words, is_relative ? path_join(arena, path_absolute(arena, "."), *word) : *word);
    }
    STRINGS_ADD(arena, words, "-g", "-O2", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION=1");
    /* These builds run seldom, so the time to compile them counts for more. The macros stay the same. */
    bool is_gcc = strstr(path_name(compiler.program.items[compiler.program.count - 1]), "gcc") != NULL;
    if (variant->role != ROLE_FUZZED && !is_gcc)
        STRINGS_ADD(arena, words, "-O1", "-finline-hint-functions", "-fno-unroll-loops");
    strings_add_all(arena, words, compiler.arguments);
    strings_add_all(arena, words, toolchain->flags);
    if (variant->role == ROLE_SANITIZED)
        add_sanitizers(arena, campaign->sanitizers ? campaign->sanitizers : "address", is_gcc, words);
    return true;
}

static void set_variable(struct arena *arena, string_list *environment, const char *name, const char *value)
{
    strings_add(arena, environment, value ? string_format(arena, "%s=%s", name, value) : name);
}

static const char *setting_or(const char *name, const char *otherwise)
{
    return settings_variable(name) ? settings_variable(name) : otherwise;
}

static void add_settings(const struct workshop *workshop, const struct variant *variant,
                         string_list *environment)
{
    struct arena *arena = workshop->arena;
    const struct campaign *campaign = workshop->campaign;
    static const char *const paths[] = {SETTINGS_LIST_VARIABLES, "FINECOV_ROOT"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (settings_variable(paths[i]))
            set_variable(arena, environment, paths[i], path_absolute(arena, settings_variable(paths[i])));
    set_variable(arena, environment, REQUESTS_TREE_VARIABLE, campaign->target.tree);
    if (campaign->target.tree)
        set_variable(arena, environment, "FINECOV_ROOT", inside(workshop, variant, "source"));
    else if (!settings_variable("FINECOV_ROOT"))
        set_variable(arena, environment, "FINECOV_ROOT", root_shared(arena, campaign->target.sources));
    set_variable(arena, environment, "FINECOV_MODE",
                 variant->role == ROLE_MEASURED      ? "measure"
                 : variant->labels == STRATEGY_PLAIN ? "off"
                                                     : "guide");
    set_variable(arena, environment, "FINECOV_CRITERIA",
                 campaign->criteria ? campaign->criteria : setting_or("FINECOV_CRITERIA", CAMPAIGN_CRITERIA));
    set_variable(arena, environment, "FINECOV_ONCE", setting_or("FINECOV_ONCE", "1"));
    set_variable(arena, environment, "FINECOV_FRONTIER",
                 variant->labels == STRATEGY_FRONTIER ? workshop->folder->coverage : NULL);
    bool is_hurried = campaign->time_ms < HURRIED_MS;
    set_variable(arena, environment, SETTINGS_HURRY_VARIABLE, is_hurried ? "1" : NULL);
    set_variable(arena, environment, "FINECOV_REACHED",
                 setting_or("FINECOV_REACHED", is_hurried ? "1" : "0"));
    set_variable(arena, environment, "FINECOV_LOG", variant->label_log);
}

static bool run_tool(const struct workshop *workshop, const struct variant *variant, struct process process,
                     struct error *error)
{
    process.input = "/dev/null";
    process.output = process.errors = variant->log;
    int status = 0;
    return process_run(&process, &status, error) &&
           (status == 0 ||
            FAIL(error, "%s cannot build a small C file:\n%s\ncheck it with `finecov doctor`",
                 process.arguments.items[0], logfile_tail(workshop->arena, variant->log, LOG_LINES)));
}

/* Makes support.o of a file of ours. */
static bool compile_support(const struct workshop *workshop, const struct variant *variant,
                            string_list compiler, const struct toolchain *toolchain, const char *text,
                            struct error *error)
{
    struct arena *arena = workshop->arena;
    const char *source = inside(workshop, variant, "finecov-support.c");
    struct process compile = {.environment = toolchain->environment};
    strings_add_all(arena, &compile.arguments, compiler);
    STRINGS_ADD(arena, &compile.arguments, "-w", "-fPIC", "-c", source, "-o",
                inside(workshop, variant, "support.o"));
    if (strings_contain(workshop->campaign->target.flags, "-m32"))
        strings_add(arena, &compile.arguments, "-m32");
    return file_write(source, text, strlen(text), error) && run_tool(workshop, variant, compile, error);
}

/* Our driver if the fuzzer has none for this build, or else what the fuzzer needs for its companion. */
static bool add_support(const struct workshop *workshop, const struct variant *variant, struct shims *shims,
                        struct toolchain *toolchain, struct error *error)
{
    const struct campaign *campaign = workshop->campaign;
    const char *object = inside(workshop, variant, "support.o"), *glue = campaign->fuzzer->companion_glue;
    if (!toolchain->engine) {
        /* As an archive, it gives way to a main of the program's own. */
        toolchain->engine = inside(workshop, variant, "driver.a");
        struct process archive = {0};
        STRINGS_ADD(workshop->arena, &archive.arguments, "ar", "rc", toolchain->engine, object);
        return compile_support(workshop, variant, shims->compiler, toolchain, embedded_driver, error) &&
               run_tool(workshop, variant, archive, error);
    }
    if (variant->role != ROLE_FUZZED || !campaign->wants_companion || !glue)
        return true;
    shims->linked = object;
    return compile_support(workshop, variant, shims->compiler, toolchain, glue, error);
}

static void describe_files(const struct workshop *workshop, const struct variant *variant, const char *engine,
                           struct process *build)
{
    struct arena *arena = workshop->arena;
    const struct target *target = &workshop->campaign->target;
    strings_add(arena, &build->arguments, inside(workshop, variant, "bin/cc"));
    strings_add_all(arena, &build->arguments, target->sources);
    strings_add_all(arena, &build->arguments, target->flags);
    if (workshop->is_harness || variant->role == ROLE_MEASURED)
        STRINGS_ADD(arena, &build->arguments, "-x", "none", engine);
    struct call call = call_parse(arena, target->sources, false);
    if (call_has_input(&call, INPUT_CXX))
        strings_add(arena, &build->arguments, "-lstdc++");
    STRINGS_ADD(arena, &build->arguments, "-lm", "-o", program_of(workshop, variant));
    strings_add(arena, &build->environment, "LC_ALL=C");
}

static bool check_program_is_ours(const struct workshop *workshop, const struct variant *variant,
                                  struct error *error)
{
    const char *folder = path_folder(workshop->arena, program_of(workshop, variant));
    while (!file_exists(folder))
        folder = path_folder(workshop->arena, folder);
    folder = path_absolute(workshop->arena, folder);
    return path_below(variant->folder, folder) ||
           FAIL(error,
                "a link leads %s out of --source, to %s, which all builds would share\nbuild in a real "
                "folder of the tree",
                workshop->campaign->target.program, folder);
}

static bool describe_project(const struct workshop *workshop, const struct variant *variant,
                             const char *engine, struct process *build, struct error *error)
{
    struct arena *arena = workshop->arena;
    build->folder = inside(workshop, variant, "source");
    STRINGS_ADD(arena, &build->arguments, "/bin/sh", "-c", workshop->campaign->target.build_command);
    const char *path = getenv("PATH"), *options = getenv("ASAN_OPTIONS");
    /* A cache in front would take the scripts of two builds for one compiler, and git would find the user's
     * repository above the copy. Programs that the build itself runs often leak. */
    STRINGS_ADD(
        arena, &build->environment, "CC=cc", "CXX=c++", "CCACHE_DISABLE=1",
        string_format(arena, "PATH=%s:%s", inside(workshop, variant, "bin"), path ? path : "/bin:/usr/bin"),
        string_format(arena, "PWD=%s", build->folder), string_format(arena, "LIB_FUZZING_ENGINE=%s", engine),
        string_format(arena, "GIT_CEILING_DIRECTORIES=%s", variant->folder),
        string_format(arena, "ASAN_OPTIONS=detect_leaks=0:%s", options ? options : ""));
    if (!tree_copy(workshop->snapshot, build->folder, error) ||
        !check_program_is_ours(workshop, variant, error))
        return false;
    /* One from an earlier build would look up to date. */
    unlink(program_of(workshop, variant));
    return true;
}

void variant_place(struct arena *arena, struct variant *variant, const char *builds)
{
    variant->folder = path_join(arena, builds, variant->name);
    variant->log = path_join(arena, variant->folder, "build.log");
    variant->label_log = path_join(arena, variant->folder, "labels.log");
}

bool variant_prepare(const struct workshop *workshop, struct variant *variant, struct process *build,
                     struct error *error)
{
    static const enum use uses[] = {[ROLE_MEASURED] = USE_REPLAY,
                                    [ROLE_FUZZED] = USE_FUZZING,
                                    [ROLE_COMPANION] = USE_COMPANION,
                                    [ROLE_SANITIZED] = USE_REPLAY};
    struct arena *arena = workshop->arena;
    variant_place(arena, variant, workshop->folder->builds);
    folder_remove(variant->folder);
    struct toolchain toolchain = {0};
    struct shims shims = {0};
    if (!folder_create(variant->folder, error) ||
        !workshop->campaign->fuzzer->choose_toolchain(arena, uses[variant->role], variant->folder, &toolchain,
                                                      error) ||
        !choose_compiler(workshop, variant, &toolchain, &shims.compiler, error) ||
        !add_support(workshop, variant, &shims, &toolchain, error))
        return false;
    strings_add_all(arena, &shims.environment, toolchain.environment);
    add_settings(workshop, variant, &shims.environment);
    *build = (struct process){.input = "/dev/null", .output = variant->log, .errors = variant->log};
    strings_add_all(arena, &build->environment, toolchain.environment);
    if (!shims_write(arena, inside(workshop, variant, "bin"), &shims, error))
        return false;
    if (workshop->campaign->target.tree)
        return describe_project(workshop, variant, toolchain.engine, build, error);
    describe_files(workshop, variant, toolchain.engine, build);
    return true;
}

/* In the words of GNU ld, gold and lld. */
static bool lacks_harness(const char *log)
{
    return strstr(log, "undefined reference to `LLVMFuzzerTestOneInput'") ||
           strstr(log, "undefined reference to 'LLVMFuzzerTestOneInput'") ||
           strstr(log, "undefined symbol: LLVMFuzzerTestOneInput");
}

static bool explain_failure(const struct workshop *workshop, const struct variant *variant, int exit_code,
                            struct error *error)
{
    const char *tail = logfile_tail(workshop->arena, variant->log, LOG_LINES);
    const char *cure = variant->role == ROLE_COMPANION && !workshop->campaign->fuzzer->needs_companion
                           ? "add --no-cmplog to do without this build"
                       : !workshop->campaign->target.tree
                           ? "fix what the compiler reports; its flags go after --"
                       : strchr(variant->folder, ' ')
                           ? "many builds fail in a path with a space, so try another -o; or else fix --build"
                           : "fix --build. It runs in a copy of --source alone, without objects, build "
                             "folders or CMake's makefiles, and cc and gcc are the fuzzer's compiler";
    if (!campaign_folder_check_room(workshop->folder, error))
        return false;
    if (!workshop->campaign->target.tree && lacks_harness(tail))
        return FAIL(error,
                    "the sources define neither main nor LLVMFuzzerTestOneInput\nadd the file that has "
                    "one of them");
    return FAIL(error, "the %s build fails with status %d. This is the end of %s:\n%s\n%s", variant->name,
                exit_code, variant->log, tail, cure);
}

string_list variant_command(const struct workshop *workshop, const struct variant *variant)
{
    string_list command = {0};
    strings_add(workshop->arena, &command, program_of(workshop, variant));
    if (!workshop->is_harness)
        strings_add_all(workshop->arena, &command, workshop->campaign->target.arguments);
    return command;
}

bool variant_finish(const struct workshop *workshop, struct variant *variant, int exit_code,
                    struct error *error)
{
    struct arena *arena = workshop->arena;
    const struct target *target = &workshop->campaign->target;
    const char *path = program_of(workshop, variant);
    if (exit_code != 0)
        return explain_failure(workshop, variant, exit_code, error);
    if (!process_find(arena, path))
        return FAIL(error, "the build made no program %s\nbegin --run with the program's path below --source",
                    path);
    if (!file_is_executable_binary(path))
        return FAIL(error,
                    "%s is a script, and a fuzzer needs the program itself\n"
                    "name that in --run; with libtool, add --disable-shared to configure",
                    target->tree ? target->program : path);
    if (!program_inspect(arena, variant_command(workshop, variant), false, &variant->program, error))
        return false;
    variant->program.folder = target->tree ? inside(workshop, variant, "source") : path_absolute(arena, ".");
    variant->program.environment = target->environment;
    variant->is_built = true;
    return true;
}
