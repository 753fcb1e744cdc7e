/* finecov instrument, and finecov rewrite, which does the same for finecov-cc. */
#include "base/file.h"
#include "base/path.h"
#include "cli/analysis.h"
#include "cli/command.h"
#include "compile/unit/log.h"

#include <stdio.h>
#include <stdlib.h>

static bool write_unit(struct arena *arena, const struct unit *unit, const struct settings *settings,
                       bool is_for_people, const char *path, struct error *error)
{
    struct rewrite_options options = {.mode = settings->mode,
                                      .checks_proofs = settings->pruning == PRUNING_CHECKED,
                                      .sets_once = settings->sets_once && !is_for_people,
                                      .is_for_people = is_for_people};
    struct text output = {.arena = arena};
    rewrite_source(&unit->labelled, options, &output);
    if (path && !string_equals(path, "-"))
        return file_write(path, text_string(&output), output.length, error);
    fwrite(text_string(&output), 1, output.length, stdout);
    return true;
}

static bool run_instrument(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->operands.count != 1)
        return FAIL_USAGE(error, "give one C file\nusage: finecov instrument %s",
                          command_instrument.synopsis);
    const char *path = invocation->operands.items[0], *output = invocation->values[OPTION_OUTPUT];
    const char *mode = invocation->values[OPTION_MODE];
    if (output && file_is_same(path, output))
        return FAIL_USAGE(error, "-o names the source itself\nchoose another name, ending in .i");
    struct settings settings;
    struct compiler compiler;
    if (mode && !settings_parse_mode(mode, "--mode", &settings.mode, error))
        return false;
    /* The default criteria depend on the mode. */
    if (mode)
        setenv("FINECOV_MODE", mode, 1);
    if (!settings_read(arena, invocation->values[OPTION_CRITERIA], &settings, error) ||
        !command_check_files(invocation->operands, error) ||
        !analysis_compiler(arena, path, invocation->rest, &compiler, error))
        return false;
    if (invocation->values[OPTION_NO_PRUNE])
        settings.pruning = PRUNING_OFF;
    struct unit unit;
    enum unit_result result = analysis_run(arena, path, &compiler, &settings, &unit, error);
    if (result == UNIT_FALLBACK)
        return FAIL(error, "%s cannot be labelled: %s", path, arena_string(arena, error->message));
    return result == UNIT_LABELLED && write_unit(arena, &unit, &settings, true, output, error);
}

/* Prints the line for the log. An error is the reason for a fallback, unless it has the status of wrong
 * usage. */
static bool run_rewrite(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->operands.count != 1)
        return FAIL_USAGE(error, "give one preprocessed file");
    struct unit_input input = {.name = invocation->values[OPTION_NAME],
                               .preprocessed = invocation->operands.items[0],
                               .flags = invocation->rest,
                               .compiler = invocation->every[OPTION_COMPILER],
                               .rejections =
                                   file_read_or_empty(arena, invocation->values[OPTION_REJECTIONS])};
    struct settings settings;
    struct unit unit;
    enum unit_result result = settings_read(arena, NULL, &settings, error)
                                  ? unit_label(arena, &input, &settings, &unit, error)
                                  : UNIT_FAILED;
    error->status = result == UNIT_FAILED ? EXIT_USAGE : EXIT_FAILED;
    if (result != UNIT_LABELLED ||
        !write_unit(arena, &unit, &settings, false, invocation->values[OPTION_OUTPUT], error))
        return false;
    struct log_entry entry = {.file = invocation->values[OPTION_NAME],
                              .tally = unit.tally,
                              .sites = unit.labelled.sites,
                              .frontier_criteria = settings.follows_frontier ? unit.criteria : 0};
    LIST_EACH (pattern, settings.allow.list)
        strings_add(arena, pattern->has_matched ? &entry.allowed : &entry.unmatched, pattern->written);
    fputs(log_format(arena, &entry), stdout);
    return true;
}

const struct command command_instrument = {
    .name = "instrument",
    .summary = "print a C file with its labels put in",
    .synopsis = "[--criteria LIST] [--mode MODE] [--no-prune] FILE.c [-o OUT.i] [-- CFLAGS]",
    .description =
        "Preprocesses the file with the compiler of FINECOV_CC, and adds the labels, each on a line of its\n"
        "own with a comment. Compile the result with the same compiler and -w.",
    .examples = "  finecov instrument --criteria cc parser.c | less\n"
                "  FINECOV_CC=gcc finecov instrument parser.c -o parser.i -- -Iinclude",
    .options = OPTION_BIT(CRITERIA) | OPTION_BIT(MODE) | OPTION_BIT(NO_PRUNE) | OPTION_BIT(OUTPUT),
    .run = run_instrument,
};

const struct command command_rewrite = {
    .name = "rewrite",
    .synopsis = "--name SOURCE --rejections FILE --compiler WORD... -o OUT.i IN.i -- FLAGS",
    .description = "A step of finecov-cc. Its interface may change.",
    .examples = "  (none)",
    .options = OPTION_BIT(NAME) | OPTION_BIT(REJECTIONS) | OPTION_BIT(COMPILER) | OPTION_BIT(OUTPUT),
    .required_options = OPTION_BIT(NAME) | OPTION_BIT(REJECTIONS) | OPTION_BIT(COMPILER) | OPTION_BIT(OUTPUT),
    .run = run_rewrite,
};
