#include "cli/analysis.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/wrapper/stages.h"

bool analysis_compiler(struct arena *arena, const char *path, string_list flags, struct compiler *compiler,
                       struct error *error)
{
    string_list arguments = {0};
    strings_add(arena, &arguments, "-c");
    strings_add_all(arena, &arguments, flags);
    if (string_equals(path_extension(path), ".h"))
        STRINGS_ADD(arena, &arguments, "-x", "c");
    strings_add(arena, &arguments, path);
    return compiler_choose(arena, arguments, compiler, error);
}

/* Returns the preprocessed file, or NULL. */
static const char *preprocess_and_check(struct stages *stages, const struct argument *source,
                                        struct error *error)
{
    const char *preprocessed = stages_path(stages, "preprocessed.i");
    struct outcome preprocessing, check;
    if (!stages_preprocess(stages, source, preprocessed, &preprocessing, error) ||
        !stages_check(stages, source, &check, error))
        return NULL;
    if (preprocessing.status == 0 && check.status == 0)
        return preprocessed;
    outcome_print(check.status != 0 ? &check : &preprocessing);
    error_set(error, EXIT_FAILED,
              "%s does not compile\nfix what the compiler reports above; its flags go after --",
              source->word);
    return NULL;
}

static enum unit_result run_in(struct stages *stages, const char *path, struct settings *settings,
                               struct unit *unit, struct error *error)
{
    const struct argument *source = NULL;
    LIST_EACH (argument, stages->call.arguments)
        if (argument->input == INPUT_C && (!source || file_is_same(argument->word, path)))
            source = argument;
    if (!source || stages->call.too_hard) {
        error_set(error, EXIT_FAILED, source ? "labels cannot be combined with %s" : "it is not %s",
                  source ? stages->call.too_hard : "a C source file");
        return UNIT_FALLBACK;
    }
    struct unit_input input = {.name = path,
                               .own_folder = stages->folder,
                               .preprocessed = preprocess_and_check(stages, source, error),
                               .flags = call_dialect_flags(stages->arena, &stages->call),
                               .compiler = stages->compiler->program,
                               .wants_reasons = true};
    if (!input.preprocessed)
        return UNIT_FAILED;
    return unit_label(stages->arena, &input, settings, unit, error);
}

enum unit_result analysis_run(struct arena *arena, const char *path, const struct compiler *compiler,
                              struct settings *settings, struct unit *unit, struct error *error)
{
    interrupt_catch();
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return UNIT_FAILED;
    struct stages stages;
    enum unit_result result = stages_start(arena, compiler, folder, &stages, error)
                                  ? run_in(&stages, path, settings, unit, error)
                                  : UNIT_FAILED;
    folder_remove(folder);
    interrupt_deliver();
    return result;
}
