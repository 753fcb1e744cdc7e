#include "cli/plan_options.h"

#include "base/environment.h"
#include "base/file.h"
#include "cli/fuzz.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ARM_OPTIONS                                                                                     \
    (OPTION_BIT(FUZZER_ARGUMENTS) | OPTION_BIT(NO_CMPLOG) | OPTION_BIT(DICTIONARY) | OPTION_BIT(JOBS) | \
     OPTION_BIT(ROUND) | OPTION_BIT(PLAIN_JOBS))
#define TARGET_OPTIONS                                                                       \
    (OPTION_BIT(INPUTS) | OPTION_BIT(TIMEOUT) | OPTION_BIT(ARGUMENTS) | OPTION_BIT(SOURCE) | \
     OPTION_BIT(BUILD) | OPTION_BIT(RUN) | OPTION_BIT(DICTIONARY) | OPTION_BIT(FUZZER_ARGUMENTS))

/* A campaign's options are put together entry by entry, and read after each, so that a mistake has a line. */
struct reading {
    const struct experiment *experiment;
    struct invocation invocation;
    struct campaign *campaign;
    struct error *error;
};

static void set_option(struct reading *reading, enum option option, const char *value)
{
    reading->invocation.values[option] = value;
    strings_add(reading->experiment->arena, &reading->invocation.every[option], value);
}

static bool read_after(struct reading *reading, const struct entry *entry)
{
    return fuzz_read(reading->experiment->arena, &reading->invocation, reading->campaign, reading->error) ||
           plan_blame(reading->experiment->plan, entry->line, reading->error);
}

static bool add_value(struct reading *reading, const struct section *section, const char *key,
                      enum option option)
{
    const struct entry *entry = plan_entry(section, key);
    if (entry)
        set_option(reading, option, entry->value);
    return !entry || read_after(reading, entry);
}

static void add_matches(struct arena *arena, const char *pattern, string_list *paths)
{
    glob_t found = {0};
    if (file_exists(pattern) || glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        strings_add(arena, paths, pattern);
    for (size_t i = 0; i < found.gl_pathc; i++)
        strings_add(arena, paths, arena_string(arena, found.gl_pathv[i]));
    globfree(&found);
}

static bool parse_options(struct reading *reading, const struct section *section, const char *key)
{
    struct arena *arena = reading->experiment->arena;
    struct command command = command_fuzz;
    command.required_options = 0;
    struct invocation given;
    if (!command_parse(arena, &command, plan_words(arena, section, key), &given, reading->error))
        return false;
    bool is_arm = section->kind == SECTION_ARM;
    const char *cure = is_arm
                           ? "all arms get the same program, seeds and time; options takes --fuzzer-args, "
                             "--no-cmplog, --dict, --round, --plain-jobs and -j"
                           : "remove it; time, cores, fuzzer, strategy, criteria and sanitize have lines of "
                             "their own, and --no-cmplog is among an arm's options";
    if (is_arm && given.operands.count + given.rest.count > 0)
        return FAIL_USAGE(reading->error, "an arm cannot have files or a compiler's flags\n%s", cure);
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (given.values[option] && !(((is_arm ? ARM_OPTIONS : TARGET_OPTIONS) >> option) & 1))
            return FAIL_USAGE(reading->error, "%s cannot have %s\n%s", is_arm ? "an arm" : "a target",
                              option_rows[option].word, cure);
        LIST_EACH (value, given.every[option])
            set_option(reading, option, *value);
    }
    LIST_EACH (operand, given.operands)
        add_matches(arena, *operand, &reading->invocation.operands);
    strings_add_all(arena, &reading->invocation.rest, given.rest);
    return true;
}

static bool add_options(struct reading *reading, const struct section *section, const char *key)
{
    const struct entry *entry = plan_entry(section, key);
    return !entry || (parse_options(reading, section, key)
                          ? read_after(reading, entry)
                          : plan_blame(reading->experiment->plan, entry->line, reading->error));
}

static bool add_variables(struct reading *reading, const struct section *section)
{
    LIST_EACH (entry, section->entries) {
        if (!string_equals(entry->key, "env"))
            continue;
        struct section alone = {.entries = {entry, 1, 0}};
        environment_set(plan_words(reading->experiment->arena, &alone, "env"));
        if (!read_after(reading, entry))
            return false;
    }
    return true;
}

static bool check_seed_is_ours(const struct reading *reading, const struct section *arm)
{
    const char *option = reading->campaign->fuzzer->seed_option;
    LIST_EACH (word, reading->campaign->fuzzer_options) {
        if (option && string_starts_with(*word, option)) {
            return PLAN_MISTAKE(
                reading->experiment->plan, arm->line, reading->error,
                "--fuzzer-args has %s, which would give all trials of this arm one random seed\nremove "
                "it, and set `seed` before the first heading",
                *word);
        }
    }
    return true;
}

static bool add_arm(struct reading *reading, const struct section *arm)
{
    const char *prune = plan_value(arm, "prune");
    if (prune)
        setenv("FINECOV_PRUNE", strcasecmp(prune, "yes") == 0 ? "1" : "0", 1);
    return add_variables(reading, arm) && add_value(reading, arm, "fuzzer", OPTION_FUZZER) &&
           add_value(reading, arm, "strategy", OPTION_STRATEGY) &&
           add_value(reading, arm, "criteria", OPTION_CRITERIA) && add_options(reading, arm, "options") &&
           check_seed_is_ours(reading, arm);
}

/* All finds are judged on one build, which the experiment makes. */
static bool check_judged(const struct reading *reading, const struct section *target)
{
    const struct plan *plan = reading->experiment->plan;
    const char *sanitizers = reading->campaign->sanitizers;
    if (reading->campaign->target.builds.count > 0)
        return PLAN_MISTAKE(plan, plan_entry(target, "fuzz")->line, reading->error,
                            "an experiment makes its own builds\ngive the C files, or --build and --run");
    return !strstr(sanitizers, "memory") || !(strstr(sanitizers, "address") || strstr(sanitizers, "leak")) ||
           PLAN_MISTAKE(plan, plan_entry(target, "sanitize")->line, reading->error,
                        "one build cannot have memory together with address or leak\nleave one of them out");
}

bool plan_options_read(const struct experiment *experiment, struct task task, struct campaign *campaign,
                       struct error *error)
{
    struct arena *arena = experiment->arena;
    const struct plan *plan = experiment->plan;
    struct reading reading = {.experiment = experiment, .campaign = campaign, .error = error};
    set_option(&reading, OPTION_OUTPUT, task_path(experiment, task, task.arm ? "campaign" : "counting"));
    set_option(&reading, OPTION_TIME, string_format(arena, "%" PRId64 "ms", plan->time_ms));
    /* A stored plan keeps its meaning. */
    set_option(&reading, OPTION_STRATEGY, strategy_frontier.name);
    set_option(&reading, OPTION_JOBS, string_format(arena, "%zu", plan->cores));
    if (!add_options(&reading, task.target, "fuzz") || !add_variables(&reading, task.target) ||
        !add_value(&reading, &plan->top, "criteria", OPTION_CRITERIA))
        return false;
    if (task.arm)
        return add_arm(&reading, &task.arm->section);
    set_option(&reading, OPTION_NO_CMPLOG, "");
    set_option(&reading, OPTION_SANITIZE, "address,undefined");
    return read_after(&reading, plan_entry(task.target, "fuzz")) &&
           add_value(&reading, task.target, "sanitize", OPTION_SANITIZE) &&
           check_judged(&reading, task.target);
}
