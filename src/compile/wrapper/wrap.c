#include "compile/wrapper/wrap.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/rewrite/record_text.h"
#include "compile/unit/log.h"
#include "compile/wrapper/ignorelist.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How often the functions that the compiler rejects are left out before the whole file is. */
enum { MOST_RETRIES = 3 };

/* A source file of the call. */
struct file {
    const struct argument *argument;
    const char *preprocessed, *labelled, *log_line;
    const char *fallback;
};

struct wrap {
    struct arena *arena;
    struct stages *stages;
    const struct settings *settings;
    LIST(struct file) files;
    bool has_spoken; /* the original call has run, and printed its messages */
    bool is_original_kept;
    bool omits_unlabelled; /* the compiler has rejected the header that records the files without labels */
    struct outcome original;
    struct text rejections, ignorelist;
    struct error *error;
};

static bool is_pending(const struct file *file)
{
    return !file->fallback;
}

static bool has_pending(const struct wrap *wrap)
{
    LIST_EACH (file, wrap->files)
        if (is_pending(file))
            return true;
    return false;
}

static bool writes_to_stdout(const struct call *call)
{
    return call->output && (string_equals(call->output, "-") || string_equals(call->output, "/dev/stdout"));
}

static const char *why_once_only(const struct wrap *wrap, const struct argument *argument)
{
    struct stat output;
    if (wrap->stages->call.output && !writes_to_stdout(&wrap->stages->call) &&
        stat(wrap->stages->call.output, &output) == 0 && S_ISFIFO(output.st_mode))
        return "its output is a pipe, which can be written only once";
    bool is_stream = file_exists(argument->word) && !file_is_regular(argument->word) && !wrap->stages->input;
    return is_stream ? "it can be read only once" : NULL;
}

static const char *initial_fallback(struct wrap *wrap, const struct argument *argument)
{
    const char *too_hard = wrap->stages->call.too_hard;
    if (argument->input == INPUT_CXX)
        return "C++ is not labelled";
    if (argument->input == INPUT_PREPROCESSED)
        return "it is already preprocessed";
    return too_hard ? string_format(wrap->arena, "labels cannot be combined with %s", too_hard)
                    : why_once_only(wrap, argument);
}

static bool preprocess_all(struct wrap *wrap)
{
    LIST_EACH (argument, wrap->stages->call.arguments) {
        if (argument->input != INPUT_C && argument->input != INPUT_CXX &&
            argument->input != INPUT_PREPROCESSED)
            continue;
        struct file file = {.argument = argument, .fallback = initial_fallback(wrap, argument)};
        if (is_pending(&file)) {
            struct outcome outcome;
            file.preprocessed = stages_path(wrap->stages, "preprocessed.i");
            if (!stages_preprocess(wrap->stages, argument, file.preprocessed, &outcome, wrap->error))
                return false;
            if (outcome.status != 0)
                file.fallback = "the compiler could not preprocess it";
        }
        LIST_PUSH(wrap->arena, wrap->files, file);
    }
    return true;
}

static void remove_outputs(const struct wrap *wrap)
{
    string_list outputs = call_outputs(wrap->arena, &wrap->stages->call);
    LIST_EACH (output, outputs)
        if (file_is_regular(*output) && !string_equals(*output, "-") && !string_starts_with(*output, "/dev/"))
            unlink(*output);
}

static bool run_original(struct wrap *wrap)
{
    bool is_quiet = wrap->has_spoken;
    wrap->has_spoken = true;
    if (!stages_original(wrap->stages, is_quiet, &wrap->original, wrap->error))
        return false;
    /* If we were killed now, an object without labels would pass for up to date. */
    wrap->is_original_kept = wrap->original.status != 0 || !has_pending(wrap);
    if (!wrap->is_original_kept)
        remove_outputs(wrap);
    return true;
}

static bool check_original(struct wrap *wrap)
{
    const struct call *call = &wrap->stages->call;
    /* Many of gcc's warnings come from its optimiser. */
    bool needs_full_run =
        !wrap->stages->is_clang || call_is_mixed(call) || call_has_role(call, FLAG_FULL_RUN);
    LIST_EACH (file, wrap->files)
        needs_full_run |= !is_pending(file);
    struct outcome check;
    if (!needs_full_run && !stages_check(wrap->stages, NULL, &check, wrap->error))
        return false;
    return (!needs_full_run && outcome_is_silent_success(&check)) || interrupt_is_pending() ||
           run_original(wrap);
}

static const char *first_line(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strcspn(text, "\n"));
}

static const char *logged_name(struct wrap *wrap, const struct file *file)
{
    return file_exists(file->argument->word) ? path_absolute(wrap->arena, file->argument->word)
                                             : file->argument->word;
}

static bool carry_exemptions(struct wrap *wrap, struct file *file)
{
    struct stages *stages = wrap->stages;
    enum ignorelist_verdict verdict =
        ignorelist_check(wrap->arena, &stages->call, file->preprocessed, file->labelled, &wrap->ignorelist);
    if (verdict == IGNORELIST_NAMES_HEADER)
        file->fallback =
            "a sanitizer's ignore list names one of its headers; name the functions with fun: instead";
    if (verdict != IGNORELIST_NAMES_SOURCE)
        return true;
    stages->ignorelist = stages_path(stages, "ignorelist");
    return file_write(stages->ignorelist, wrap->ignorelist.bytes, wrap->ignorelist.length, wrap->error);
}

/* The parser runs in a process of its own, which spares other calls the time to load it, and us its crashes.
 * The labelled file has the source's name, from which the compiler derives the names of its outputs. */
static bool label_file(struct wrap *wrap, struct file *file, const char *rejections)
{
    struct arena *arena = wrap->arena;
    file->labelled =
        stages_path(wrap->stages, path_with_extension(arena, path_name(file->argument->word), ".i"));
    if (!carry_exemptions(wrap, file))
        return false;
    if (!is_pending(file))
        return true;
    struct process helper = {.output = stages_path(wrap->stages, "log"),
                             .errors = stages_path(wrap->stages, "errors")};
    STRINGS_ADD(arena, &helper.arguments, path_of_sibling(arena, "finecov"), "rewrite", "--name",
                logged_name(wrap, file), "--rejections", rejections, "-o", file->labelled,
                file->preprocessed);
    LIST_EACH (word, wrap->stages->compiler->program)
        STRINGS_ADD(arena, &helper.arguments, "--compiler", *word);
    if (wrap->settings->sets_once && wrap->settings->mode == MODE_GUIDE &&
        !stages_has_afl_guards(wrap->stages, file->argument))
        strings_add(arena, &helper.environment, "FINECOV_ONCE=0");
    strings_add(arena, &helper.arguments, "--");
    strings_add_all(arena, &helper.arguments, call_dialect_flags(arena, &wrap->stages->call));
    int status = 0;
    if (!process_run(&helper, &status, wrap->error))
        return false;
    const char *messages = file_read_or_empty(arena, helper.errors), *reason = first_line(arena, messages),
               *prefix = "finecov: error: ";
    if (process_exit_code(status) == EXIT_USAGE && string_starts_with(reason, prefix)) {
        const char *cure = messages + strlen(reason);
        return FAIL(wrap->error, "%s\n%s", reason + strlen(prefix), string_trim(arena, cure, strlen(cure)));
    }
    if (status == 0)
        file->log_line = file_read_or_empty(arena, helper.output);
    else if (string_starts_with(reason, prefix))
        file->fallback = reason + strlen(prefix);
    else
        file->fallback =
            string_format(arena, "the parser ended with status %d: %s", process_exit_code(status), reason);
    return true;
}

static bool label_all(struct wrap *wrap)
{
    const char *rejections = stages_path(wrap->stages, "rejections");
    if (!file_write(rejections, text_string(&wrap->rejections), wrap->rejections.length, wrap->error))
        return false;
    LIST_EACH (file, wrap->files)
        if (is_pending(file) && !label_file(wrap, file, rejections))
            return false;
    return true;
}

/* In a build that can be measured, a file without labels records that it has none, so that reports can say
 * so. Sets `header` to what makes it do that, or to NULL. */
static bool write_unlabelled(struct wrap *wrap, const char **header)
{
    LIST(struct unlabelled_file) files = {0};
    bool is_possible = mode_has_record(wrap->settings->mode) && !wrap->omits_unlabelled, can_include = false;
    LIST_EACH (file, wrap->files) {
        is_possible &= !why_once_only(wrap, file->argument);
        can_include |= !is_pending(file) && file->argument->input != INPUT_PREPROCESSED;
        if (!is_pending(file))
            LIST_PUSH(wrap->arena, files, (struct unlabelled_file){logged_name(wrap, file), file->fallback});
    }
    *header = is_possible && can_include ? stages_path(wrap->stages, "unlabelled.h") : NULL;
    const char *text = *header ? record_text_of_unlabelled(wrap->arena, files.items, files.count) : NULL;
    return !text || file_write(*header, text, strlen(text), wrap->error);
}

static bool compile_labelled(struct wrap *wrap, const char *header, struct outcome *outcome)
{
    const struct call *call = &wrap->stages->call;
    const struct settings *settings = wrap->settings;
    struct labelled_run run = {.files = ARENA_ARRAY(wrap->arena, const char *, call->arguments.count),
                               .header = header,
                               .is_hurried = settings->mode == MODE_MEASURE || !settings->frontier.path ||
                                             environment_value(SETTINGS_HURRY_VARIABLE),
                               .has_record = mode_has_record(settings->mode),
                               .is_for_search = settings->mode == MODE_SEARCH && has_pending(wrap)};
    LIST_EACH (file, wrap->files)
        run.files[file->argument - call->arguments.items] = is_pending(file) ? file->labelled : NULL;
    wrap->is_original_kept = false;
    return stages_labelled(wrap->stages, &run, outcome, wrap->error);
}

static void give_up(struct wrap *wrap, const char *messages)
{
    const char *error = strstr(messages, "error");
    const char *reason = string_format(wrap->arena, "the compiler rejected it once it had labels: %s",
                                       first_line(wrap->arena, error ? error : messages));
    LIST_EACH (file, wrap->files)
        if (is_pending(file))
            file->fallback = reason;
}

/* Leaves in `outcome` the run whose output stands. */
static bool compile(struct wrap *wrap, struct outcome *outcome)
{
    const char *previous = "";
    for (int attempt = 0; !interrupt_is_pending() && !(wrap->has_spoken && wrap->original.status != 0);
         attempt++) {
        const char *header = NULL;
        if (!label_all(wrap) || !write_unlabelled(wrap, &header))
            return false;
        if (!has_pending(wrap) && !header) {
            if (!wrap->is_original_kept && !run_original(wrap))
                return false;
            break;
        }
        if (!compile_labelled(wrap, header, outcome))
            return false;
        if (outcome->status == 0 || interrupt_is_pending())
            return true;
        /* The fault may be the source's own, in the assembler or the linker. */
        if (!wrap->has_spoken && !run_original(wrap))
            return false;
        const char *messages = file_read_or_empty(wrap->arena, outcome->errors);
        if (header && (!has_pending(wrap) || strstr(messages, header))) {
            wrap->omits_unlabelled = true;
            continue;
        }
        text_add(&wrap->rejections, messages);
        if (attempt >= MOST_RETRIES || string_equals(messages, previous))
            give_up(wrap, messages);
        previous = messages;
    }
    *outcome = wrap->original;
    return true;
}

static bool finish(struct wrap *wrap)
{
    LIST_EACH (file, wrap->files) {
        bool is_c = file->argument->input != INPUT_CXX;
        struct log_entry entry = {
            .file = logged_name(wrap, file), .fallback = file->fallback, .is_other_language = !is_c};
        if (wrap->settings->log &&
            !file_append(wrap->settings->log,
                         file->fallback ? log_format(wrap->arena, &entry) : file->log_line, wrap->error))
            return false;
        if (file->fallback && is_c && wrap->settings->is_strict)
            return FAIL(wrap->error,
                        "%s cannot be labelled: %s\nunset FINECOV_STRICT to compile such files unchanged",
                        file->argument->word, file->fallback);
    }
    return true;
}

bool wrap_call(struct stages *stages, const struct settings *settings, int *status, struct error *error)
{
    struct wrap wrap = {.arena = stages->arena,
                        .stages = stages,
                        .settings = settings,
                        .rejections.arena = stages->arena,
                        .ignorelist.arena = stages->arena,
                        .error = error};
    struct outcome outcome = {0};
    if (!preprocess_all(&wrap))
        return false;
    bool is_done = check_original(&wrap) && compile(&wrap, &outcome) &&
                   (outcome.status != 0 || interrupt_is_pending() || finish(&wrap));
    if (!is_done || interrupt_is_pending()) {
        remove_outputs(&wrap);
        return is_done;
    }
    /* Whatever is printed, other than the code itself, is the original's. */
    struct outcome printed = outcome;
    if (wrap.has_spoken)
        printed = (struct outcome){.output = writes_to_stdout(&stages->call) ? outcome.output
                                                                             : wrap.original.output};
    outcome_print(&printed);
    *status = outcome.status;
    return true;
}
