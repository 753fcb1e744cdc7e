#include "fuzz/campaign/round.h"

#include "base/file.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/supervisor.h"
#include "fuzz/output/status.h"

#include <string.h>
#include <unistd.h>

enum { MOST_RETRIES = 3, HEALTHY_MS = 60000, WRITING_MS = 200, LOG_LINES = 12, SEEDS_PER_ROUND = 100000 };

static const struct fuzzer *fuzzer_of(const struct round *round)
{
    return round->context->settings.fuzzer;
}

static struct process process_of(struct arena *arena, const struct program *program, const char *log)
{
    struct process process = {
        .folder = program->conditions.folder, .input = "/dev/null", .output = log, .errors = log};
    strings_add_all(arena, &process.environment, program_environment(arena, program));
    return process;
}

static const char *helper_log(struct arena *arena, const struct member *member)
{
    return path_with_extension(arena, member->instance.log, ".helper.log");
}

static bool start_member(struct round *round, struct member *member, struct error *error)
{
    struct arena *scratch = arena_new();
    struct process process = process_of(scratch, &member->pair->fuzzed.program, member->instance.log);
    unlink(member->instance.log);
    member->start_ms = clock_ms();
    member->has_lost_seed = false;
    if (round->next_random_seed)
        member->instance.random_seed = round->next_random_seed++;
    bool has_started =
        fuzzer_of(round)->describe(scratch, &round->fuzzing, &member->instance, &process, error) &&
        supervisor_start(&process, &member->supervisor, error);
    arena_free(scratch);
    return has_started;
}

static bool start_helper(struct round *round, struct member *member, struct error *error)
{
    if (!fuzzer_of(round)->describe_helper || !member->instance.is_first || member->helper)
        return true;
    struct arena *scratch = arena_new();
    struct process process =
        process_of(scratch, &member->pair->companion.program, helper_log(scratch, member));
    process.arguments = fuzzer_of(round)->describe_helper(scratch, &round->fuzzing, &member->instance);
    bool is_well = process.arguments.count == 0 || supervisor_start(&process, &member->helper, error);
    arena_free(scratch);
    return is_well;
}

static void name_member(struct round *round, struct member *member)
{
    struct instance *instance = &member->instance;
    instance->name = string_format(round->arena, "%s-%zu", member->pair->fuzzed.name,
                                   (size_t)(member - round->members) + 1);
    if (member->failures > 0)
        instance->name = string_format(round->arena, "%s-%zu", instance->name, member->failures + 1);
    instance->log = string_format(round->arena, "%s.%s.log", round->fuzzing.folder, instance->name);
}

bool round_start(struct round *round, const struct builds *builds, const struct round_settings *settings,
                 size_t number, struct error *error)
{
    const struct build_context *context = &builds->context;
    const struct fuzzer *fuzzer = context->settings.fuzzer;
    struct arena *arena = arena_new();
    *round = (struct round){
        .arena = arena,
        .context = context,
        .fuzzing = {.folder = campaign_folder_of_round(arena, context->folder, fuzzer, number),
                    .seeds = context->folder->seeds,
                    .dictionary =
                        settings->dictionary ? path_join(arena, context->folder->work, "dictionary") : NULL,
                    .options = settings->options,
                    .instance_count = settings->jobs,
                    .extension = context->folder->extension,
                    .timeout_ms = settings->timeout_ms,
                    .startup_ms = context->startup_ms,
                    .is_timeout_chosen = settings->is_timeout_chosen,
                    .is_harness = context->is_harness},
        .members = ARENA_ARRAY(arena, struct member, settings->jobs),
        .collected.arena = arena};
    if (fuzzer->shared_folder)
        round->sync = (struct sync){.folder = path_join(arena, round->fuzzing.folder, fuzzer->shared_folder),
                                    .is_afl = !fuzzer->needs_harness};
    if (settings->random_seed)
        round->next_random_seed = settings->random_seed + (uint32_t)(number - 1) * SEEDS_PER_ROUND;
    for (size_t i = 0; i < settings->jobs; i++) {
        struct member *member = &round->members[i];
        bool has_labels = i < settings->jobs - settings->plain_jobs && builds->labelled.fuzzed.is_built;
        member->pair = has_labels ? &builds->labelled : &builds->plain;
        member->instance = (struct instance){
            .is_first = i == 0,
            .plugins = variant_plugins(context, &member->pair->fuzzed),
            .command = variant_command(context, &member->pair->fuzzed),
            .companion = member->pair->companion.is_built ? member->pair->companion.program.path : NULL};
        name_member(round, member);
    }
    bool has_started = folder_create(round->fuzzing.folder, error) &&
                       (!settings->dictionary || file_write(round->fuzzing.dictionary, settings->dictionary,
                                                            strlen(settings->dictionary), error));
    for (size_t i = 0; i < settings->jobs && has_started; i++)
        has_started = start_member(round, &round->members[i], error);
    return has_started;
}

static void share(const struct round *round, struct arena *scratch, const char *origin, const char *copy)
{
    for (size_t i = 0; fuzzer_of(round)->inbox && i < round->fuzzing.instance_count; i++) {
        const struct instance *instance = &round->members[i].instance;
        const char *inbox = fuzzer_of(round)->inbox(scratch, &round->fuzzing, instance);
        /* A link appears whole. If it cannot be made, the next round shares the input. */
        if (round->members[i].supervisor && file_size(copy) > 0 &&
            !path_below(path_join(scratch, round->fuzzing.folder, instance->name), origin))
            (void)!link(copy, path_join(scratch, inbox, path_name(copy)));
    }
}

static bool is_running(const struct round *round)
{
    for (size_t i = 0; i < round->fuzzing.instance_count; i++)
        if (round->members[i].supervisor)
            return true;
    return false;
}

/* Each file is taken once, as it was found: AFL++ later trims it, and a plain instance might trim labels
 * away. Fuzzers write in place, so a file that is very new may not be whole yet. */
static bool collect(struct round *round, enum finding finding, bool takes_newest, struct error *error)
{
    struct arena *scratch = arena_new();
    string_list paths = {0};
    fuzzer_of(round)->list_findings(scratch, round->fuzzing.folder, finding, &paths);
    bool is_kept = true;
    for (size_t i = 0; i < paths.count && is_kept; i++) {
        const char *path = paths.items[i];
        if (map_has(&round->collected, path) || (!takes_newest && file_is_newer(path, WRITING_MS)))
            continue;
        struct kept kept;
        is_kept = campaign_folder_keep(scratch, round->context->folder, finding, path, true, &kept, error);
        bool has_lost_seed = kept.was_seed;
        if (kept.name && finding != FINDING_INPUT && round->sync.folder)
            has_lost_seed |= sync_withdraw(&round->sync, kept.name);
        for (size_t at = 0; at < round->fuzzing.instance_count; at++)
            round->members[at].has_lost_seed |= has_lost_seed;
        if (is_kept)
            map_add(&round->collected, path);
        if (is_kept && kept.path && finding == FINDING_INPUT)
            share(round, scratch, path, kept.path);
    }
    arena_free(scratch);
    return is_kept;
}

bool round_collect(struct round *round, struct error *error)
{
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++)
        if (!collect(round, finding, !is_running(round), error))
            return false;
    for (size_t i = 0; i < round->fuzzing.instance_count; i++)
        logfile_drop_middle(round->members[i].instance.log);
    sync_remind(&round->sync);
    return true;
}

bool round_give(struct round *round, const char *path, struct error *error)
{
    struct arena *scratch = arena_new();
    share(round, scratch, path, path);
    arena_free(scratch);
    return !round->sync.folder || file_size(path) == 0 || sync_give(&round->sync, path, false, error);
}

void round_pause(const struct round *round, int duration_ms)
{
    for (size_t i = 0; i < round->fuzzing.instance_count; i++) {
        if (round->members[i].supervisor)
            supervisor_pause(round->members[i].supervisor, duration_ms);
        if (round->members[i].helper)
            supervisor_pause(round->members[i].helper, duration_ms);
    }
}

int64_t round_cpu_ms(const struct round *round)
{
    int64_t cpu_ms = 0;
    for (size_t i = 0; i < round->fuzzing.instance_count; i++)
        cpu_ms += round->members[i].cpu_ms;
    return cpu_ms;
}

static int stop_supervisor(pid_t *supervisor)
{
    if (!*supervisor)
        return 0;
    supervisor_ask_to_stop(*supervisor);
    int exit_code = supervisor_wait(*supervisor);
    *supervisor = 0;
    return exit_code;
}

static struct progress progress_of(const struct round *round, const struct member *member)
{
    struct progress progress = {0};
    if (member->supervisor) {
        struct arena *scratch = arena_new();
        progress = fuzzer_of(round)->read_progress(scratch, &round->fuzzing, &member->instance);
        arena_free(scratch);
    }
    progress.executions += member->earlier_executions;
    progress.per_second = progress.per_second ? progress.per_second : member->last.per_second;
    progress.edges = progress.edges ? progress.edges : member->last.edges;
    return progress;
}

/* Returns the exit code of the instance. */
static int stop_member(const struct round *round, struct member *member)
{
    int64_t cpu_ms = clock_cpu_ms();
    stop_supervisor(&member->helper);
    if (!member->supervisor)
        return 0;
    supervisor_ask_to_stop(member->supervisor);
    int exit_code = supervisor_wait(member->supervisor);
    member->cpu_ms += clock_cpu_ms() - cpu_ms;
    int64_t run_ms = clock_ms() - member->start_ms;
    member->last = progress_of(round, member);
    /* libFuzzer states no speed in its first second, and may never get that far. */
    if (run_ms > 0 && member->last.executions > member->earlier_executions)
        member->last.per_second =
            (member->last.executions - member->earlier_executions) * 1000 / (uint64_t)run_ms;
    member->earlier_executions = member->last.executions;
    member->supervisor = 0;
    return exit_code;
}

static bool explain(const struct round *round, const char *log, int exit_code, struct error *error)
{
    const struct fuzzer *fuzzer = fuzzer_of(round);
    const char *tail = logfile_tail(round->arena, log, LOG_LINES),
               *cause = fuzzer->explain_failure(round->arena, tail);
    if (cause)
        return FAIL(error, "%s keeps stopping: %s", fuzzer->title, cause);
    return FAIL(error,
                "%s keeps stopping, with status %d. This is the end of %s:\n%s\n"
                "check --fuzzer-args, and that the machine has memory to spare",
                fuzzer->title, exit_code, log, tail);
}

static bool collect_failures(struct round *round, struct error *error)
{
    return campaign_folder_check_room(round->context->folder, error) &&
           collect(round, FINDING_CRASH, true, error) && collect(round, FINDING_HANG, true, error);
}

static bool recover(struct round *round, struct member *member, const char *log, int exit_code,
                    struct error *error)
{
    if (!collect_failures(round, error))
        return false;
    if (!member->has_lost_seed) {
        member->recent_failures =
            clock_ms() - member->start_ms > HEALTHY_MS ? 1 : member->recent_failures + 1;
        if (member->recent_failures > MOST_RETRIES)
            return explain(round, log, exit_code, error);
        status_note("warning: %s stopped with status %d, and is started again; see %s",
                    fuzzer_of(round)->title, exit_code, log);
        const char *cause =
            fuzzer_of(round)->explain_failure(round->arena, logfile_tail(round->arena, log, LOG_LINES));
        if (cause)
            status_note("  %.*s", (int)strcspn(cause, "\n"), cause);
        member->instance.has_failed = true;
    }
    /* Under its old name it would clear its folder. */
    member->failures++;
    name_member(round, member);
    return true;
}

static bool tend(struct round *round, struct member *member, struct error *error)
{
    const struct fuzzer *fuzzer = fuzzer_of(round);
    if (!member->supervisor)
        return true;
    if (!process_has_ended(member->supervisor)) {
        if (!member->helper || !process_has_ended(member->helper))
            return start_helper(round, member, error);
        int helper_code = stop_supervisor(&member->helper);
        stop_member(round, member);
        return recover(round, member, helper_log(round->arena, member), helper_code, error) &&
               start_member(round, member, error);
    }
    int exit_code = stop_member(round, member);
    if (exit_code == 0)
        return true;
    struct arena *scratch = arena_new();
    bool is_usual = fuzzer->has_stopped_at_finding &&
                    fuzzer->has_stopped_at_finding(scratch, &round->fuzzing, &member->instance);
    arena_free(scratch);
    /* The input may be among the seeds as well. */
    return (is_usual ? collect_failures(round, error)
                     : recover(round, member, member->instance.log, exit_code, error)) &&
           start_member(round, member, error);
}

bool round_tend(struct round *round, bool *is_over, struct error *error)
{
    for (size_t i = 0; i < round->fuzzing.instance_count; i++)
        if (!tend(round, &round->members[i], error))
            return false;
    *is_over = !is_running(round);
    return true;
}

struct progress round_progress(const struct round *round)
{
    struct progress total = {0};
    for (size_t i = 0; i < round->fuzzing.instance_count; i++) {
        struct progress progress = progress_of(round, &round->members[i]);
        total.executions += progress.executions;
        total.per_second += progress.per_second;
        total.edges = i == 0 ? progress.edges : total.edges;
    }
    return total;
}

void round_stop(struct round *round)
{
    for (size_t i = 0; i < round->fuzzing.instance_count; i++)
        if (round->members[i].supervisor)
            supervisor_ask_to_stop(round->members[i].supervisor);
    for (size_t i = 0; i < round->fuzzing.instance_count; i++)
        stop_member(round, &round->members[i]);
}

void round_free(struct round *round, bool is_collected)
{
    if (is_collected)
        folder_remove(round->fuzzing.folder);
    arena_free(round->arena);
    *round = (struct round){0};
}
