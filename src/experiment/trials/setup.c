#include "experiment/trials/setup.h"

#include "base/encoding.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "compile/unit/settings.h"
#include "coverage/inputs/corpus.h"
#include "experiment/trials/oracle.h"
#include "experiment/trials/prebuilt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Those of LAVA-M and Magma. */
static const char known_oracles[] = "fun: lava_get\nfun: lava_set\nfun: magma_*\nmacro: MAGMA_LOG*\n";

/* Adds the oracles to the deny list. */
static bool deny_oracles(const struct experiment *experiment, const struct section *target,
                         struct error *error)
{
    struct arena *arena = experiment->arena;
    struct text list = {.arena = arena};
    const char *given = environment_value("FINECOV_DENY"), *decoded = NULL;
    if (given && !encoding_read_file(arena, given, &decoded, error))
        return false;
    text_add_format(&list, "%s\n%s", decoded ? decoded : "", known_oracles);
    LIST_EACH (entry, target->entries)
        if (string_equals(entry->key, "oracle"))
            text_add_format(&list, "%s\n", entry->value);
    const char *path = experiment_target_path(
        experiment, target, string_format(arena, "deny-%08" PRIx64, hash_string(text_string(&list)) >> 32));
    setenv("FINECOV_DENY", path, 1);
    return file_exists(path) || file_write(path, list.bytes, list.length, error);
}

/* Arms that differ only in these share their plain and measuring builds. */
static bool shapes_only_guides(const char *variable)
{
    static const char *const names[] = {
        "FINECOV_RARE=", "FINECOV_BUDGET=", "FINECOV_REACHED=", "FINECOV_ONCE="};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_starts_with(variable, names[i]))
            return true;
    return false;
}

bool setup_enter(const struct experiment *experiment, struct task task, struct campaign *campaign,
                 struct error *error)
{
    struct arena *arena = experiment->arena;
    if (!experiment->read_campaign(experiment, task, campaign, error) ||
        !deny_oracles(experiment, task.target, error))
        return false;
    struct prebuilt *prebuilt = ARENA_NEW(arena, struct prebuilt);
    *prebuilt =
        (struct prebuilt){prebuilt_take, experiment_target_path(experiment, task.target, "builds"), 0};
    string_list variables = task.arm ? plan_words(arena, &task.arm->section, "env") : (string_list){0};
    LIST_EACH (variable, variables)
        if (!shapes_only_guides(*variable))
            prebuilt->recipe = hash_pair(prebuilt->recipe, hash_string(*variable));
    static const char *const lists[] = {SETTINGS_LIST_VARIABLES};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (environment_value(lists[i]))
            prebuilt->recipe = hash_pair(prebuilt->recipe,
                                         hash_string(file_read_or_empty(arena, environment_value(lists[i]))));
    campaign->prebuilt = prebuilt;
    campaign->random_seed = task_random_seed(experiment, task);
    campaign->only_fuzzes = true;
    campaign->seeds = (string_list){0};
    strings_add(arena, &campaign->seeds, experiment_target_path(experiment, task.target, "seeds"));
    if (campaign->target.tree)
        campaign->target.tree = experiment_target_path(experiment, task.target, "source");
    /* Proofs from other runs would make some frontiers cheaper than others. */
    setenv("FINECOV_CACHE", experiment_target_path(experiment, task.target, "proofs"), 1);
    /* The trial has its cores already. */
    setenv("AFL_NO_AFFINITY", "1", 1);
    return true;
}

static bool check_files(const struct experiment *experiment, const struct section *target,
                        const struct campaign *campaign, struct error *error)
{
    struct arena *arena = experiment->arena;
    string_list seeds = {0};
    LIST_EACH (path, campaign->seeds)
        if (!corpus_add(arena, *path, &seeds, error))
            return plan_blame(experiment->plan, plan_entry(target, "fuzz")->line, error);
    LIST_EACH (entry, target->entries) {
        struct patterns patterns = {.path = "oracle"};
        if (string_equals(entry->key, "oracle") && !patterns_parse(arena, entry->value, &patterns, error)) {
            return PLAN_MISTAKE(
                experiment->plan, entry->line, error,
                "'%s' names no oracle\nwrite one of src:FILE, fun:NAME, macro:NAME and call:NAME",
                entry->value);
        }
    }
    struct oracle oracle;
    bool is_open = oracle_open(arena, experiment->plan, target, &oracle, error);
    oracle_close(&oracle);
    return is_open;
}

bool setup_check(const struct experiment *experiment, struct error *error)
{
    string_list saved = environment_save(experiment->arena);
    task_list tasks = experiment_builds(experiment, experiment_trials(experiment));
    LIST_EACH (task, tasks) {
        struct campaign campaign;
        bool is_well = experiment->read_campaign(experiment, *task, &campaign, error) &&
                       (task->arm || check_files(experiment, task->target, &campaign, error));
        environment_restore(saved);
        if (!is_well)
            return false;
    }
    return true;
}
