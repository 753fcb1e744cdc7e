#include "fuzz/builds/recipe.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "compile/compiler/compiler.h"
#include "compile/unit/settings.h"
#include "label/root.h"

#include <string.h>

enum { HURRIED_MS = 30 * 60 * 1000 };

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

/* These builds have sanitizers or an allocator of their own, whatever the user gives the fuzzer. An
 * arithmetic fault must not end a run, since it would hide the faults behind it. */
static void overrule_sanitizers(struct arena *arena, const struct variant *variant, bool is_gcc,
                                struct compiler_scripts *scripts)
{
    STRINGS_ADD(arena, &scripts->environment, "AFL_USE_ASAN", "AFL_USE_MSAN", "AFL_USE_UBSAN", "AFL_USE_LSAN",
                "AFL_USE_TSAN");
    bool is_for_memory = strings_contain(variant->sanitizers, "memory");
    strings_add(arena, &scripts->last_flags, "-fno-sanitize=thread");
    if (!is_gcc && !is_for_memory)
        strings_add(arena, &scripts->last_flags, "-fno-sanitize=memory");
    strings_add(arena, &scripts->last_flags,
                variant->kind == BUILD_SEARCH || is_for_memory
                    ? "-fno-sanitize=address,leak,undefined"
                    : "-fsanitize-recover=address," FAULT_USUAL_CHECKS);
}

/* Headers expand differently at each level of optimisation, and labels keep their ids only if all builds see
 * the same code. So each gets the flags and the macro that AFL++'s compiler would add. */
static bool choose_compiler(const struct build_context *context, const struct variant *variant,
                            const struct toolchain *toolchain, struct compiler_scripts *scripts,
                            struct error *error)
{
    string_list *words = &scripts->compiler;
    struct arena *arena = context->arena;
    const struct build_settings *settings = &context->settings;
    const char *name = toolchain->compiler ? toolchain->compiler : environment_value("FINECOV_CC");
    struct compiler compiler;
    if (!compiler_named(arena, name ? name : settings->fuzzer->compiler, (string_list){0}, &compiler, error))
        return false;
    LIST_EACH (word, compiler.program) {
        bool is_relative = strchr(*word, '/') && (*word)[0] != '/';
        strings_add(arena, words, is_relative ? path_join(arena, path_absolute(arena, "."), *word) : *word);
    }
    STRINGS_ADD(arena, words, "-g", "-O2", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION=1");
    /* These builds run seldom, so the time to compile them counts for more. The macros stay the same. */
    bool is_gcc = strstr(path_name(compiler.program.items[compiler.program.count - 1]), "gcc") != NULL;
    if (!build_is_fuzzed(variant->kind) && variant->kind != BUILD_SEARCH && !is_gcc)
        STRINGS_ADD(arena, words, "-O1", "-finline-hint-functions", "-fno-unroll-loops");
    strings_add_all(arena, words, compiler.arguments);
    strings_add_all(arena, words, toolchain->flags);
    if (build_is_sanitized(variant->kind))
        add_sanitizers(arena, words_join(arena, variant->sanitizers, ","), is_gcc, words);
    if (variant->kind == BUILD_SEARCH || (build_is_sanitized(variant->kind) && !settings->prebuilt))
        overrule_sanitizers(arena, variant, is_gcc, scripts);
    return true;
}

static void set_variable(struct arena *arena, string_list *environment, const char *name, const char *value)
{
    strings_add(arena, environment, value ? string_format(arena, "%s=%s", name, value) : name);
}

static const char *setting_or(const char *name, const char *otherwise)
{
    return environment_value(name) ? environment_value(name) : otherwise;
}

static void add_settings(const struct build_context *context, const struct variant *variant,
                         string_list *environment)
{
    struct arena *arena = context->arena;
    const struct build_settings *settings = &context->settings;
    if (variant->labels == LABELS_NONE) {
        set_variable(arena, environment, "FINECOV_MODE", "off");
        return;
    }
    static const char *const paths[] = {SETTINGS_LIST_VARIABLES, "FINECOV_ROOT"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (environment_value(paths[i]))
            set_variable(arena, environment, paths[i], path_absolute(arena, environment_value(paths[i])));
    set_variable(arena, environment, REQUESTS_TREE_VARIABLE, settings->target->tree);
    if (settings->target->tree)
        set_variable(arena, environment, "FINECOV_ROOT", path_join(arena, variant->folder, "source"));
    else if (!environment_value("FINECOV_ROOT"))
        set_variable(arena, environment, "FINECOV_ROOT", root_shared(arena, settings->target->sources));
    bool is_searched = variant->kind == BUILD_SEARCH, is_frontier = variant->labels == LABELS_FRONTIER;
    set_variable(arena, environment, "FINECOV_MODE",
                 variant->kind == BUILD_MEASURING ? "measure"
                 : is_searched                    ? "search"
                                                  : "guide");
    set_variable(arena, environment, "FINECOV_CRITERIA",
                 settings->criteria
                     ? settings->criteria
                     : setting_or("FINECOV_CRITERIA", is_searched ? CRITERIA_OF_SEARCH : CAMPAIGN_CRITERIA));
    set_variable(arena, environment, "FINECOV_ONCE", setting_or("FINECOV_ONCE", "1"));
    set_variable(arena, environment, "FINECOV_FRONTIER", is_frontier ? context->folder->coverage : NULL);
    bool is_hurried = is_frontier && settings->time_ms < HURRIED_MS;
    set_variable(arena, environment, SETTINGS_HURRY_VARIABLE, is_hurried ? "1" : NULL);
    set_variable(arena, environment, "FINECOV_REACHED",
                 setting_or("FINECOV_REACHED", is_hurried ? "1" : "0"));
    set_variable(arena, environment, "FINECOV_LOG", variant->label_log);
}

bool recipe_choose(const struct build_context *context, const struct variant *variant,
                   struct toolchain *toolchain, struct compiler_scripts *scripts, struct error *error)
{
    struct arena *arena = context->arena;
    *toolchain = (struct toolchain){0};
    *scripts = (struct compiler_scripts){0};
    if (!folder_create(variant->folder, error) ||
        !context->settings.fuzzer->choose_toolchain(arena, variant->kind, variant->folder, toolchain,
                                                    error) ||
        !choose_compiler(context, variant, toolchain, scripts, error))
        return false;
    strings_add_all(arena, &scripts->environment, toolchain->environment);
    add_settings(context, variant, &scripts->environment);
    if (variant->kind == BUILD_SEARCH) {
        toolchain->engine = "-fsanitize=fuzzer";
        /* Its labels name the places, and debug information takes a fifth of the time to compile it. */
        strings_add(arena, &scripts->last_flags, "-g0");
    }
    return true;
}
