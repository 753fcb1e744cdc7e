/* finecov labels. */
#include "base/file.h"
#include "base/path.h"
#include "cli/analysis.h"
#include "cli/command.h"
#include "cli/compile_commands.h"
#include "compile/compiler/call.h"
#include "compile/unit/log_summary.h"
#include "coverage/advice/gaps.h"
#include "coverage/report/listing.h"
#include "label/describe.h"
#include "label/root.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct survey {
    struct arena *arena;
    struct settings settings;
    bool wants_labels, has_analysed;
    criteria_set criteria; /* of the files that were analysed */
    log_entries entries;
    struct coverage coverage;
    struct map known_ids; /* a header's labels are in many files */
    struct error *error;
};

static struct site_row *add_site(struct survey *survey, const struct unit *unit, const struct site *site)
{
    struct arena *arena = survey->arena;
    return coverage_add_site(
        arena, &survey->coverage,
        (struct site_row){.file = arena_string(arena, site->file),
                          .function = arena_string(arena, site->function->name),
                          .expression = describe_span(arena, &unit->labelled.source, site_span(site->node)),
                          .line = site->line});
}

static void add_rows(struct survey *survey, const struct unit *unit, const struct site *site)
{
    struct arena *arena = survey->arena;
    struct site_row *place = NULL;
    LIST_EACH (label, site->labels) {
        if (!label_is_put_in(label) && !label->is_infeasible)
            continue;
        size_t *number = map_slot(&survey->known_ids, &label->id, sizeof label->id, sizeof *number);
        if (*number > 0) {
            if (!label->is_infeasible)
                survey->coverage.labels.items[*number - 1].reason = NULL;
            continue;
        }
        place = place ? place : add_site(survey, unit, site);
        struct label_row row = {.id = string_format(arena, "%016" PRIx64, label->id),
                                .criterion = label->criterion,
                                .variant = arena_string(arena, label->variant),
                                .predicate =
                                    describe_predicate(arena, &unit->labelled.source, label->predicate),
                                .reason = label->reason ? arena_string(arena, label->reason) : NULL,
                                .site = place};
        LIST_PUSH(arena, survey->coverage.labels, row);
        *number = survey->coverage.labels.count;
    }
}

static bool add_file(struct survey *survey, const char *path, const struct compiler *compiler)
{
    struct arena *scratch = arena_new();
    struct call call = call_parse(scratch, compiler->arguments, compiler->is_cxx_driver);
    struct log_entry entry = {.file = path, .is_other_language = call_has_input(&call, INPUT_CXX)};
    struct unit unit;
    enum unit_result result = analysis_run(scratch, path, compiler, &survey->settings, &unit, survey->error);
    if (result == UNIT_LABELLED) {
        entry.tally = unit.tally;
        survey->criteria = unit.criteria;
        survey->has_analysed = true;
        for (size_t i = 0; i < unit.labelled.sites.count && survey->wants_labels; i++)
            add_rows(survey, &unit, unit.labelled.sites.items[i]);
    } else {
        entry.fallback = arena_string(survey->arena, survey->error->message);
    }
    LIST_PUSH(survey->arena, survey->entries, entry);
    arena_free(scratch);
    if (result == UNIT_FALLBACK && survey->settings.is_strict && !entry.is_other_language)
        return FAIL(survey->error, "%s cannot be labelled: %s\nunset FINECOV_STRICT to go on", path,
                    entry.fallback);
    return result != UNIT_FAILED;
}

static bool enter(const char *folder, struct error *error)
{
    return chdir(folder) == 0 ||
           FAIL(error, "cannot enter %s: %s\nconfigure the build again, to renew its commands", folder,
                strerror(errno));
}

static bool add_command(struct survey *survey, const struct compile_command *command, string_list flags)
{
    struct arena *arena = survey->arena;
    string_list words = {0};
    strings_add_all(arena, &words, command->words);
    strings_add_all(arena, &words, flags);
    struct compiler compiler;
    if (!enter(command->folder, survey->error) || !compiler_choose(arena, words, &compiler, survey->error))
        return false;
    const char *path = path_absolute(arena, command->file);
    if (!file_exists(path)) {
        LIST_PUSH(arena, survey->entries,
                  (struct log_entry){.file = path,
                                     .fallback = "it does not exist; build first if it is generated"});
        return true;
    }
    /* Assembly and precompiled headers are in the list, too. */
    struct call call = call_parse(arena, compiler.arguments, compiler.is_cxx_driver);
    bool is_other = call_has_input(&call, INPUT_OTHER_SOURCE) && !call_has_input(&call, INPUT_C);
    return is_other || add_file(survey, path, &compiler);
}

static bool add_commands(struct survey *survey, const char *path, string_list flags)
{
    const char *home = path_absolute(survey->arena, ".");
    compile_command_list entries = {0};
    if (!compile_commands_read(survey->arena, path, &entries, survey->error))
        return false;
    LIST_EACH (command, entries)
        if (!add_command(survey, command, flags))
            return false;
    return enter(home, survey->error);
}

static bool add_operand(struct survey *survey, const char *path, const struct invocation *invocation)
{
    struct arena *arena = survey->arena;
    struct call call = call_parse(arena, (string_list){&path, 1, 0}, false);
    struct compiler compiler;
    if (!call_has_input(&call, INPUT_LINKED))
        return analysis_compiler(arena, path, invocation->rest, &compiler, survey->error) &&
               add_file(survey, path, &compiler);
    if (compile_commands_recognise(arena, path))
        return add_commands(survey, path, invocation->rest);
    if (invocation->values[OPTION_LIST])
        return FAIL_USAGE(survey->error,
                          "a log holds only counts\ngive --list the C files or a compile_commands.json");
    return log_summary_read_log(arena, path, &survey->entries, survey->error);
}

static void warn_of_idle_patterns(const struct patterns *patterns)
{
    LIST_EACH (pattern, patterns->list)
        if (!pattern->has_matched)
            fprintf(stderr, "finecov: warning: %s:%u: %s matches nothing in these files\n", patterns->path,
                    pattern->line, pattern->written);
}

static void warn_of_idle_requests(const struct requests *requests)
{
    LIST_EACH (request, requests->list)
        if (!request->has_matched)
            fprintf(stderr, "finecov: warning: %s:%u: these files have no statement at %s:%u\n",
                    requests->path, request->number, request->file, request->line);
}

static void print_list(const struct survey *survey)
{
    listing_print_text(&survey->coverage, stdout);
    log_summary_print_unchanged(survey->entries, stderr);
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->operands.count == 0)
        return FAIL_USAGE(error, "give at least one file\nusage: finecov labels %s", command_labels.synopsis);
    struct survey survey = {.arena = arena,
                            .wants_labels =
                                invocation->values[OPTION_LIST] || invocation->values[OPTION_JSON],
                            .known_ids.arena = arena,
                            .error = error};
    if (!settings_read(arena, invocation->values[OPTION_CRITERIA], &survey.settings, error) ||
        !command_check_files(invocation->operands, error))
        return false;
    if (invocation->values[OPTION_NO_PRUNE])
        survey.settings.pruning = PRUNING_OFF;
    if (survey.settings.frontier.path)
        survey.settings.frontier.path = path_absolute(arena, survey.settings.frontier.path);
    survey.settings.root = survey.settings.root ? path_absolute(arena, survey.settings.root)
                                                : root_shared(arena, invocation->operands);
    LIST_EACH (path, invocation->operands)
        if (!add_operand(&survey, *path, invocation))
            return false;
    if (survey.has_analysed) {
        warn_of_idle_patterns(&survey.settings.allow);
        warn_of_idle_patterns(&survey.settings.deny);
        warn_of_idle_requests(&survey.settings.requests);
    }
    string_list unmatched = log_summary_unmatched(arena, survey.entries);
    LIST_EACH (pattern, unmatched)
        fprintf(stderr, "finecov: warning: %s\n", gaps_words_for_unmatched(arena, *pattern));
    log_summary_warn_of_stale_frontier(survey.entries);
    coverage_sort(arena, &survey.coverage);
    if (invocation->values[OPTION_JSON])
        listing_print_json(&survey.coverage, log_summary_json(survey.entries), stdout);
    else if (invocation->values[OPTION_LIST])
        print_list(&survey);
    else
        log_summary_print(arena, survey.entries, survey.criteria, stdout);
    return true;
}

const struct command command_labels = {
    .name = "labels",
    .summary = "count or list the labels that C files get",
    .synopsis = "[--criteria LIST] [--no-prune] [--list | --json] FILE... [-- CFLAGS]",
    .description =
        "Prints how many labels each file gets, and what is skipped and why. A FILE is a C file, a\n"
        "compile_commands.json, or a log that finecov-cc wrote for FINECOV_LOG.",
    .examples = "  finecov labels src/*.c -- -Iinclude\n"
                "  finecov labels --criteria ror --list parser.c\n"
                "  finecov labels build/compile_commands.json",
    .options = OPTION_BIT(CRITERIA) | OPTION_BIT(NO_PRUNE) | OPTION_BIT(LIST) | OPTION_BIT(JSON),
    .run = run,
};
