#include "experiment/trials/judge.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/supervisor.h"
#include "coverage/inputs/corpus.h"
#include "coverage/replay/replay.h"
#include "coverage/report/groups.h"
#include "coverage/store/store.h"
#include "experiment/trials/oracle.h"
#include "experiment/trials/setup.h"
#include "fuzz/campaign/intake.h"
#include "fuzz/output/seeds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct judge {
    struct arena *arena;
    struct campaign campaign;
    struct campaign_folder folder;
    struct builds builds;
    struct oracle oracle;
    const char *output;       /* the folder for coverage.db and bugs/ */
    string_list inputs;       /* the corpus and the crashes */
    struct coverage coverage; /* its inputs are in the order in which they were found */
    struct result *result;
    struct map dull_seeds;  /* by the hashes of their bytes: those that show no bug that another has not */
    struct text *dull_list; /* if set, gets a line for each such input */
    struct error *error;
};

static int64_t time_of(const struct judge *judge, const struct input_row *input)
{
    const struct trial_account *account = &judge->result->account;
    int64_t time_ms = judge->coverage.epoch_ms + input->found_ms - account->start_ms;
    return time_ms < 0 ? 0 : time_ms > account->elapsed_ms ? account->elapsed_ms : time_ms;
}

static void trace_curve(struct judge *judge)
{
    const struct coverage *coverage = &judge->coverage;
    struct result *result = judge->result;
    int64_t *gains = ARENA_ARRAY(judge->arena, int64_t, coverage->inputs.count + 1);
    LIST_EACH (label, coverage->labels)
        gains[label->first_input]++;
    for (size_t i = 0; i < coverage->inputs.count; i++) {
        struct point point = {time_of(judge, &coverage->inputs.items[i]), result->labels += gains[i + 1]};
        if (result->curve.count > 0 && result->curve.items[result->curve.count - 1].time_ms == point.time_ms)
            result->curve.items[result->curve.count - 1] = point;
        else if (gains[i + 1] > 0)
            LIST_PUSH(judge->arena, result->curve, point);
    }
}

static bool count_labels(struct judge *judge)
{
    const struct variant *measured = &judge->builds.measured;
    struct replay replay = {.command = variant_command(&judge->builds.context, measured),
                            .conditions = measured->program.conditions,
                            .inputs = judge->inputs,
                            .timeout_ms = judge->campaign.timeout_ms * REPLAY_SLOWDOWN,
                            .jobs = judge->campaign.jobs};
    if (!replay_run(judge->arena, &replay, &judge->coverage, judge->error) ||
        !store_write(path_join(judge->arena, judge->output, "coverage.db"), &judge->coverage, judge->error))
        return false;
    group_list groups = groups_count(judge->arena, &judge->coverage, BY_CRITERION);
    LIST_EACH (group, groups)
        LIST_PUSH(judge->arena, judge->result->criteria,
                  (struct criterion_result){(*group)->name, (int64_t)(*group)->labels,
                                            (int64_t)(*group)->by_status[STATUS_INFEASIBLE],
                                            (int64_t)(*group)->by_status[STATUS_COVERED]});
    trace_curve(judge);
    return true;
}

static bool count_edges(struct judge *judge)
{
    struct arena *arena = judge->arena;
    const char *scratch = judge->folder.scratch, *folder = path_join(arena, scratch, "inputs"),
               *map = path_join(arena, scratch, "edges"), *log = path_join(arena, scratch, "showmap.log");
    if (!folder_create(folder, judge->error))
        return false;
    LIST_EACH (input, judge->inputs)
        if (!file_copy(*input, path_join(arena, folder, path_name(*input)), judge->error))
            return false;
    const struct variant *plain = &judge->builds.plain.fuzzed;
    struct process process = {
        .folder = plain->program.conditions.folder, .input = "/dev/null", .output = log, .errors = log};
    strings_add_all(arena, &process.environment, program_environment(arena, &plain->program));
    /* Unlike afl-fuzz, it otherwise refuses a program of more than 65,536 edges. */
    strings_add(arena, &process.environment, "AFL_MAP_SIZE=8388608");
    STRINGS_ADD(arena, &process.arguments, "afl-showmap", "-C", "-e", "-i", folder, "-o", map, "-t",
                string_format(arena, "%" PRId64, judge->campaign.timeout_ms * REPLAY_SLOWDOWN), "--");
    strings_add_all(arena, &process.arguments, variant_command(&judge->builds.context, plain));
    pid_t supervisor = 0;
    if (!supervisor_start(&process, &supervisor, judge->error))
        return false;
    supervisor_await(supervisor, PROCESS_TOOL_MS + (int64_t)judge->inputs.count * judge->campaign.timeout_ms *
                                                       REPLAY_SLOWDOWN);
    for (const char *at = file_read_or_empty(arena, map); *at; at++)
        judge->result->edges += *at == '\n';
    return judge->result->edges > 0 ||
           FAIL(judge->error,
                "afl-showmap counts no edges:\n%s\nif FINECOV_CC is set, move it to an arm's env",
                logfile_tail(arena, log, 5));
}

static bool count_by_pattern(struct judge *judge)
{
    struct map seen = {.arena = judge->arena};
    bool is_well = true;
    for (size_t i = 0; i < judge->coverage.inputs.count && is_well; i++) {
        const struct input_row *input = &judge->coverage.inputs.items[i];
        struct arena *scratch = arena_new();
        string_list ids = {0};
        is_well = oracle_ask(scratch, &judge->oracle, &judge->builds.plain.fuzzed.program, input->path,
                             judge->folder.scratch, judge->campaign.timeout_ms * REPLAY_SLOWDOWN, &ids,
                             judge->error);
        LIST_EACH (each, ids) {
            if (!map_add(&seen, *each))
                continue;
            const char *id = arena_string(judge->arena, *each);
            bool is_listed = !judge->oracle.has_list || map_has(&judge->oracle.listed, id);
            LIST_PUSH(judge->arena, judge->result->bugs,
                      (struct found_bug){id, id, time_of(judge, input), is_listed});
        }
        arena_free(scratch);
    }
    return is_well;
}

static const char *key_of(struct arena *arena, const char *path)
{
    struct text contents = {.arena = arena_new()};
    file_read(path, &contents, &(struct error){0});
    const char *key =
        string_format(arena, "%016" PRIx64, hash_bytes(text_string(&contents), contents.length));
    arena_free(contents.arena);
    return key;
}

static bool count_by_sanitizers(struct judge *judge)
{
    struct arena *arena = judge->arena;
    struct triage triage = {.arena = arena,
                            .settings = "",
                            .timeout_ms = judge->campaign.timeout_ms * SANITIZER_SLOWDOWN,
                            .asks_for_ubsan = true,
                            .tells_callers_apart = true,
                            .find_build = builds_find_for_triage,
                            .context = &judge->builds};
    folder_remove(path_join(arena, judge->output, "bugs"));
    triage_open(&triage, judge->output, judge->folder.scratch);
    LIST_EACH (input, judge->coverage.inputs) {
        const char *key = key_of(arena, input->path);
        if (map_has(&judge->dull_seeds, key))
            continue;
        if (!triage_add(&triage, input->path, SUSPECT_NOTHING, &(struct triage_result){0}, judge->error))
            return false;
        if (judge->dull_list && triage.bugs.list.count == judge->result->bugs.count)
            text_add_format(judge->dull_list, "%s\n", key);
        for (size_t i = judge->result->bugs.count; i < triage.bugs.list.count; i++) {
            const struct bug *bug = triage.bugs.list.items[i];
            const char *name = bug->frames.count > 0
                                   ? string_format(arena, "%s in %s", bug->kind, bug->frames.items[0])
                                   : bug->kind;
            LIST_PUSH(arena, judge->result->bugs,
                      (struct found_bug){bug->id, name, time_of(judge, input), true});
        }
    }
    return true;
}

static bool count(struct judge *judge)
{
    struct builds *builds = &judge->builds;
    struct error *error = judge->error;
    builds->context = (struct build_context){.arena = judge->arena,
                                             .settings = campaign_build_settings(&judge->campaign),
                                             .folder = &judge->folder};
    setenv("TMPDIR", judge->folder.scratch, 1);
    if (!builds_start(builds, error) || !builds_make_plain(builds, error) ||
        (!judge->oracle.has_pattern && !builds_make_sanitized(builds, error)))
        return false;
    return count_labels(judge) && count_edges(judge) &&
           (judge->oracle.has_pattern ? count_by_pattern(judge) : count_by_sanitizers(judge));
}

static bool run(const struct experiment *experiment, struct task task, struct judge *judge)
{
    struct arena *arena = judge->arena;
    judge->output = task_path(experiment, task, NULL);
    task.arm = NULL;
    if (!setup_enter(experiment, task, &judge->campaign, judge->error))
        return false;
    const char *work = judge->campaign.folder = path_join(arena, judge->output, "counting");
    judge->folder.lock = judge->folder.work_lock = -1;
    bool is_done = oracle_open(arena, experiment->plan, task.target, &judge->oracle, judge->error) &&
                   campaign_folder_open(arena, work, NULL, &judge->folder, judge->error) &&
                   campaign_folder_recover(arena, &judge->folder, judge->error) && count(judge);
    oracle_close(&judge->oracle);
    campaign_folder_close(&judge->folder);
    folder_remove(work);
    return interrupt_is_pending() ? FAIL(judge->error, "interrupted") : is_done;
}

/* A process under the sanitizers for each seed of a large corpus could take longer than the trial. */
static const char *dull_seeds_path(const struct experiment *experiment, struct task task)
{
    return experiment_target_path(experiment, task.target, "dull-seeds");
}

bool judge_prepare(const struct experiment *experiment, struct task task, struct error *error)
{
    enum { ENOUGH_FOR_A_PATTERN = 3 };
    struct text dull_list = {.arena = experiment->arena};
    struct judge judge = {.arena = experiment->arena,
                          .result = &(struct result){0},
                          .dull_seeds.arena = experiment->arena,
                          .dull_list = &dull_list,
                          .error = error};
    if (!corpus_add(judge.arena, experiment_target_path(experiment, task.target, "seeds"), &judge.inputs,
                    error))
        return false;
    if (plan_entry(task.target, "bug-pattern") && judge.inputs.count > ENOUGH_FOR_A_PATTERN)
        judge.inputs.count = ENOUGH_FOR_A_PATTERN;
    if (judge.inputs.count == 0) {
        strings_add(judge.arena, &judge.inputs, task_path(experiment, task, "seed"));
        if (!file_write(judge.inputs.items[0], SEEDS_OWN, strlen(SEEDS_OWN), error))
            return false;
    }
    return run(experiment, task, &judge) &&
           file_write(dull_seeds_path(experiment, task), text_string(&dull_list), dull_list.length, error);
}

/* A seed may be too slow for one arm's builds, but its bug counts in every arm. */
static bool add_slow_seeds(struct judge *judge, const char *folder, string_list hangs)
{
    string_list seeds = {0};
    struct map keys = {.arena = judge->arena};
    if (hangs.count > 0 && !corpus_add(judge->arena, folder, &seeds, judge->error))
        return false;
    LIST_EACH (seed, seeds)
        map_add(&keys, key_of(judge->arena, *seed));
    LIST_EACH (hang, hangs) {
        const char *key = key_of(judge->arena, *hang);
        if (map_has(&keys, key) && !map_has(&judge->dull_seeds, key))
            strings_add(judge->arena, &judge->inputs, *hang);
    }
    return true;
}

bool judge_trial(const struct experiment *experiment, struct task task, struct result *result,
                 struct error *error)
{
    struct judge judge = {
        .arena = experiment->arena, .result = result, .dull_seeds.arena = experiment->arena, .error = error};
    char *keys =
        arena_string(judge.arena, file_read_or_empty(judge.arena, dull_seeds_path(experiment, task)));
    for (const char *key = strsep(&keys, "\n"); key; key = strsep(&keys, "\n"))
        map_add(&judge.dull_seeds, key);
    string_list hangs = {0};
    if (!corpus_add(judge.arena, task_path(experiment, task, "campaign/corpus"), &judge.inputs, error))
        return false;
    result->corpus = (int64_t)judge.inputs.count;
    if (!corpus_add(judge.arena, task_path(experiment, task, "campaign/crashes"), &judge.inputs, error) ||
        !corpus_add(judge.arena, task_path(experiment, task, "campaign/hangs"), &hangs, error))
        return false;
    result->crashes = (int64_t)judge.inputs.count - result->corpus;
    result->hangs = (int64_t)hangs.count;
    return add_slow_seeds(&judge, experiment_target_path(experiment, task.target, "seeds"), hangs) &&
           run(experiment, task, &judge);
}
