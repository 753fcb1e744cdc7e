#include "experiment/trials/target_copies.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/words.h"
#include "compile/unit/settings.h"
#include "coverage/inputs/corpus.h"
#include "coverage/inputs/given_inputs.h"
#include "experiment/trials/result.h"
#include "experiment/trials/setup.h"
#include "fuzz/builds/tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Sums, so that neither the order nor the names of files count. */
static bool add_digests(string_list paths, uint64_t *digest, struct error *error)
{
    bool is_read = true;
    for (size_t i = 0; i < paths.count && is_read; i++) {
        struct text contents = {.arena = arena_new()};
        is_read = file_read(paths.items[i], &contents, error);
        *digest += hash_bytes(text_string(&contents), contents.length);
        arena_free(contents.arena);
    }
    return is_read;
}

static bool list_code(struct arena *arena, const char *tree, string_list *paths, struct error *error)
{
    string_list entries = {0};
    if (!folder_list(arena, tree, &entries, error))
        return false;
    LIST_EACH (entry, entries) {
        if (!path_below(tree, path_absolute(arena, *entry)))
            continue;
        if (file_is_folder(*entry) && !list_code(arena, *entry, paths, error))
            return false;
        if (file_is_regular(*entry) && (string_ends_with(*entry, ".c") || string_ends_with(*entry, ".h")))
            strings_add(arena, paths, *entry);
    }
    return true;
}

/* The variables that would make a later trial differ from an earlier one. */
static uint64_t digest_of_variables(struct arena *arena)
{
    uint64_t digest = 0;
    string_list variables = environment_save(arena);
    LIST_EACH (variable, variables)
        if (string_starts_with(*variable, "AFL_") || string_starts_with(*variable, "FINECOV_"))
            digest += string_starts_with(*variable, "FINECOV_CACHE=") ? 0 : hash_string(*variable);
    return digest;
}

/* If the compiler fails, the builds will say why. */
static bool list_headers(struct arena *arena, const struct target *target, string_list *paths,
                         struct error *error)
{
    const char *folder = folder_temporary(arena, error);
    if (!folder)
        return false;
    struct process process = {
        .input = "/dev/null", .output = path_join(arena, folder, "rules"), .errors = "/dev/null"};
    STRINGS_ADD(arena, &process.arguments, fuzzer_afl.compiler, "-MM");
    strings_add_all(arena, &process.arguments, target->sources);
    strings_add_all(arena, &process.arguments, target->flags);
    string_list words = {0};
    if (process_run_tool(&process, PROCESS_TOOL_MS, &(int){0}, error))
        words_split(arena, file_read_or_empty(arena, process.output), QUOTING_SHELL, &words);
    LIST_EACH (word, words)
        if (file_is_regular(*word) && !strings_contain(*paths, *word))
            strings_add(arena, paths, *word);
    folder_remove(folder);
    return true;
}

/* Of the files that are not copied. The campaign's variables must be set. */
static bool digest_in_place(struct arena *arena, const struct campaign *campaign, uint64_t *digest,
                            struct error *error)
{
    static const char *const lists[] = {SETTINGS_LIST_VARIABLES};
    string_list files = {0};
    strings_add_all(arena, &files, campaign->target.sources);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (environment_value(lists[i]))
            strings_add(arena, &files, environment_value(lists[i]));
    *digest = hash_string(campaign->dictionary ? campaign->dictionary : "");
    return (campaign->target.tree || list_headers(arena, &campaign->target, &files, error)) &&
           add_digests(files, digest, error);
}

static const char *as_text(struct arena *arena, uint64_t digest)
{
    return string_format(arena, "%016" PRIx64, digest);
}

/* NULL on an error. */
static const char *digest_arm(const struct experiment *experiment, struct task task, struct error *error)
{
    string_list saved = environment_save(experiment->arena);
    struct campaign campaign;
    uint64_t digest = 0;
    bool is_read = experiment->read_campaign(experiment, task, &campaign, error) &&
                   digest_in_place(experiment->arena, &campaign, &digest, error);
    environment_restore(saved);
    return is_read ? as_text(experiment->arena, digest) : NULL;
}

static bool copy_seeds(struct arena *arena, string_list named, const char *folder, struct error *error)
{
    struct given_inputs seeds;
    bool is_copied = given_inputs_open(arena, named, &seeds, error);
    for (size_t i = 0; i < seeds.paths.count && is_copied; i++) {
        const char *path = seeds.paths.items[i];
        is_copied = file_copy(
            path, string_format(arena, "%s/%zu%s", folder, i + 1, corpus_extension_of(path)), error);
    }
    given_inputs_close(&seeds);
    return is_copied;
}

static bool copy_target(const struct experiment *experiment, const struct section *target, const char *folder,
                        uint64_t *digest, struct error *error)
{
    struct arena *arena = experiment->arena;
    struct task task = {.target = target};
    struct campaign campaign;
    const char *source = path_join(arena, folder, "source"), *ids = plan_value(target, "bug-ids");
    if (!experiment->read_campaign(experiment, task, &campaign, error) ||
        !digest_in_place(arena, &campaign, digest, error) ||
        !folder_create(path_join(arena, folder, "seeds"), error))
        return false;
    string_list files = {0};
    LIST_EACH (path, campaign.seeds)
        if (!corpus_add(arena, *path, &files, error))
            return false;
    if (!copy_seeds(arena, campaign.seeds, path_join(arena, folder, "seeds"), error))
        return false;
    if (ids)
        strings_add(arena, &files, ids);
    *digest += task_definition(experiment, task) + digest_of_variables(arena);
    return (!campaign.target.tree ||
            (tree_copy(campaign.target.tree, source, error) && list_code(arena, source, &files, error))) &&
           add_digests(files, digest, error);
}

/* Also those of arms that the plan no longer has. */
static string_list list_results(const struct experiment *experiment, const struct section *target,
                                const char *arm)
{
    struct arena *arena = experiment->arena;
    string_list arms = {0}, trials = {0}, results = {0};
    struct error ignored;
    folder_list(arena, experiment_path(experiment, path_join(arena, "trials", target->name)), &arms,
                &ignored);
    LIST_EACH (folder, arms)
        if (!arm || string_equals(path_name(*folder), arm))
            folder_list(arena, *folder, &trials, &ignored);
    LIST_EACH (folder, trials)
        if (file_exists(path_join(arena, *folder, "result.json")))
            strings_add(arena, &results, path_join(arena, *folder, "result.json"));
    return results;
}

static bool check_results(const struct experiment *experiment, struct task task, const char *digest,
                          struct error *error)
{
    const struct section *section = task.arm ? &task.arm->section : task.target;
    string_list paths = list_results(experiment, task.target, task.arm ? section->name : NULL);
    LIST_EACH (path, paths) {
        struct result result;
        if (!result_read(experiment->arena, *path, &result, error))
            return false;
        if (string_equals(task.arm ? result.arm_digest : result.target_digest, digest))
            continue;
        return PLAN_MISTAKE(
            experiment->plan, section->line, error,
            "this %s has changed since its trials in %s began: %s\nundo the change, rename it, or give -o "
            "another folder",
            task.arm ? "arm" : "target", experiment->name,
            task.arm
                ? "a dictionary or a list"
                : "its C files, seeds, dictionaries, lists or settings, or an AFL_ or FINECOV_ variable");
    }
    return true;
}

static bool store_digest(const struct experiment *experiment, struct task task, const char *digest,
                         struct error *error)
{
    return folder_create(task_path(experiment, task, NULL), error) &&
           file_write(task_path(experiment, task, "digest"), digest, strlen(digest), error);
}

const char *target_copies_digest(const struct experiment *experiment, const struct section *target,
                                 const struct arm *arm)
{
    return file_read_or_empty(experiment->arena,
                              task_path(experiment, (struct task){target, arm, 0}, "digest"));
}

static bool update_target(const struct experiment *experiment, struct task task, const char *draft,
                          struct error *error)
{
    string_list saved = environment_save(experiment->arena);
    uint64_t number = 0;
    bool is_copied = copy_target(experiment, task.target, draft, &number, error);
    environment_restore(saved);
    const char *folder = experiment_target_path(experiment, task.target, ""),
               *digest = as_text(experiment->arena, number);
    if (!is_copied || !check_results(experiment, task, digest, error))
        return false;
    /* Until there is a result, the cure for a failure may lie in any file. */
    if (list_results(experiment, task.target, NULL).count > 0 &&
        string_equals(target_copies_digest(experiment, task.target, NULL), digest))
        return true;
    folder_remove(folder);
    return folder_create(experiment_path(experiment, "targets"), error) &&
           (rename(draft, folder) == 0 ||
            FAIL(error, "cannot replace %s\nremove it, and run the experiment again", folder)) &&
           store_digest(experiment, task, digest, error);
}

static bool update_arm(const struct experiment *experiment, struct task task, struct error *error)
{
    const char *digest = digest_arm(experiment, task, error);
    return digest && check_results(experiment, task, digest, error) &&
           store_digest(experiment, task, digest, error);
}

bool target_copies_update(const struct experiment *experiment, struct error *error)
{
    /* Each target comes before its arms. */
    task_list tasks = experiment_builds(experiment, experiment_trials(experiment));
    const char *draft = experiment_path(experiment, "draft");
    bool is_well = true;
    folder_remove(draft);
    LIST_EACH (task, tasks) {
        is_well = is_well && (task->arm ? update_arm(experiment, *task, error)
                                        : update_target(experiment, *task, draft, error));
        folder_remove(draft);
    }
    return is_well;
}

bool target_copies_check(const struct experiment *experiment, struct task task, struct error *error)
{
    const char *digest = digest_arm(experiment, task, error);
    return digest && (string_equals(digest, target_copies_digest(experiment, task.target, task.arm)) ||
                      FAIL(error, "a C file, dictionary or list has changed while the experiment runs\nundo "
                                  "the change, and run it again"));
}
