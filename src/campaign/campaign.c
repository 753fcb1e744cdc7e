#include "campaign/campaign.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "campaign/builds.h"
#include "campaign/folder.h"
#include "coverage/corpus.h"
#include "coverage/replay.h"
#include "coverage/store.h"
#include "report/html.h"
#include "report/summary.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* A measuring build is slower than the one that the timeout was chosen for. */
enum { MEASURING_SLOWDOWN = 4 };

struct run {
    struct arena *arena;
    const struct campaign *campaign;
    struct campaign_folder folder;
    struct builds builds;
    const char *fuzzer_folder;
    struct progress progress;
    int64_t fuzzed_s;
    size_t counts[FINDING_COUNT];
    size_t unconfirmed_crashes;
    struct coverage coverage;
    struct error *error;
};

const char *strategy_name(enum strategy strategy)
{
    static const char *const names[STRATEGY_COUNT] = {"all", "plain"};
    return names[strategy];
}

static bool install(struct run *run, const char **program)
{
    const char *installed = path_join(run->arena, run->folder.work, path_name(*program));
    if (!file_copy(*program, installed, run->error))
        return false;
    chmod(installed, 0755);
    *program = installed;
    return true;
}

static bool keep_findings(struct run *run)
{
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        const char *from = run->campaign->fuzzer->findings(run->arena, run->fuzzer_folder, finding);
        string_list files = {0};
        if (file_is_folder(from) && !(corpus_add(run->arena, from, &files, run->error) &&
                                      campaign_folder_keep(&run->folder, finding, files, run->error)))
            return false;
    }
    return true;
}

/* What an earlier run found, even one that was killed, becomes part of the seeds. */
static bool prepare_folder(struct run *run, string_list seeds)
{
    const char *corpus = run->folder.findings[FINDING_INPUT];
    run->fuzzer_folder = path_join(run->arena, run->folder.work, run->campaign->fuzzer->name);
    string_list kept = {0};
    if (!keep_findings(run) || !campaign_folder_keep(&run->folder, FINDING_INPUT, seeds, run->error) ||
        !corpus_add(run->arena, corpus, &kept, run->error))
        return false;
    folder_remove(run->fuzzer_folder);
    bool has_seed = false;
    LIST_EACH (path, kept)
        has_seed |= file_size(*path) > 0;
    static const char seed[] = "finecov\n";
    const char *made = path_join(run->arena, run->folder.work, "seed");
    if (!has_seed &&
        !(file_write(made, seed, sizeof seed - 1, run->error) &&
          campaign_folder_keep(&run->folder, FINDING_INPUT, (string_list){&made, 1, 0}, run->error)))
        return false;
    return install(run, &run->builds.fuzzed) && install(run, &run->builds.measured) &&
           install(run, &run->builds.plain);
}

static string_list command_of(const struct run *run, const char *program, bool is_for_one_file)
{
    string_list command = {0};
    strings_add(run->arena, &command, program);
    if (!run->builds.is_harness)
        strings_add_all(run->arena, &command, run->campaign->arguments);
    else if (is_for_one_file)
        strings_add(run->arena, &command, "@@");
    return command;
}

static void show_progress(struct run *run, int64_t start_ms)
{
    struct arena *scratch = arena_new();
    struct progress *progress = &run->progress;
    *progress = run->campaign->fuzzer->read_progress(scratch, run->fuzzer_folder);
    arena_free(scratch);
    run->fuzzed_s = (clock_ms() - start_ms) / 1000;
    bool is_terminal = isatty(STDERR_FILENO);
    fprintf(stderr,
            "%sfuzzing: %" PRId64 " of %" PRId64 " s, %" PRIu64 " executions, %" PRIu64 " inputs, %" PRIu64
            " crashes%s",
            is_terminal ? "\r" : "", run->fuzzed_s, run->campaign->time_s, progress->executions,
            progress->inputs, progress->crashes, is_terminal ? "\033[K" : "\n");
}

/* Else a fuzzer would run on after we are killed, in a folder that the next campaign takes for its own. */
static string_list dying_with_us(struct arena *arena, string_list command)
{
    string_list words = {0};
    if (process_find(arena, "setpriv"))
        STRINGS_ADD(arena, &words, "setpriv", "--pdeathsig", "TERM", "--");
    strings_add_all(arena, &words, command);
    return words;
}

static bool fuzz(struct run *run)
{
    const struct campaign *campaign = run->campaign;
    struct fuzzing fuzzing = {.command = command_of(run, run->builds.fuzzed, false),
                              .seeds = run->folder.findings[FINDING_INPUT],
                              .folder = run->fuzzer_folder,
                              .time_s = campaign->time_s,
                              .timeout_ms = campaign->timeout_ms};
    struct process process = campaign->fuzzer->describe(run->arena, &fuzzing);
    process.arguments = dying_with_us(run->arena, process.arguments);
    process.input = "/dev/null";
    process.output = process.errors = path_join(run->arena, run->folder.work, "fuzzer.log");
    process.has_own_group = true;
    pid_t child = 0;
    int64_t start_ms = clock_ms();
    if (!process_start(&process, &child, run->error))
        return false;
    for (int64_t pause_ms = 2000; !process_ends_within(child, pause_ms) && !interrupt_is_pending();
         pause_ms = isatty(STDERR_FILENO) ? 1000 : 10000)
        show_progress(run, start_ms);
    bool is_interrupted = interrupt_is_pending();
    interrupt_forget();
    if (is_interrupted)
        kill(child, SIGINT);
    int status = process_wait(child);
    show_progress(run, start_ms);
    fputs(isatty(STDERR_FILENO) ? "\n" : "", stderr);
    if (!keep_findings(run))
        return false;
    return status == 0 || is_interrupted ||
           FAIL(run->error, "%s stopped: %s", campaign->fuzzer->program,
                campaign->fuzzer->explain_failure(run->arena, process.errors));
}

static bool is_finding(const struct run *run, const struct input_row *input, enum finding finding)
{
    return string_starts_with(input->path, run->folder.findings[finding]);
}

static bool measure(struct run *run)
{
    struct replay replay = {.command = command_of(run, run->builds.measured, true),
                            .timeout_ms = run->campaign->timeout_ms * MEASURING_SLOWDOWN};
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        size_t before = replay.inputs.count;
        if (!corpus_add(run->arena, run->folder.findings[finding], &replay.inputs, run->error))
            return false;
        run->counts[finding] = replay.inputs.count - before;
    }
    fprintf(stderr, "measuring %zu inputs\n", replay.inputs.count);
    if (!replay_run(run->arena, &replay, &run->coverage, run->error))
        return false;
    string_list crashing = {0}, crashes = {0};
    LIST_EACH (input, run->coverage.inputs) {
        /* The fuzzer skips a seed that crashes, and does not report it. */
        if (input->outcome == INPUT_CRASHED && is_finding(run, input, FINDING_INPUT))
            strings_add(run->arena, &crashing, input->path);
        run->unconfirmed_crashes += input->outcome != INPUT_CRASHED && is_finding(run, input, FINDING_CRASH);
    }
    bool is_kept = campaign_folder_keep(&run->folder, FINDING_CRASH, crashing, run->error) &&
                   corpus_add(run->arena, run->folder.findings[FINDING_CRASH], &crashes, run->error);
    run->counts[FINDING_CRASH] = crashes.count;
    return is_kept &&
           store_write(path_join(run->arena, run->folder.path, "coverage.db"), &run->coverage, run->error) &&
           html_write(&run->coverage, path_join(run->arena, run->folder.path, "report"), run->error);
}

static bool write_summary(const struct run *run)
{
    struct text json = {.arena = run->arena};
    text_add_format(&json,
                    "{\"format\": 1, \"fuzzer\": \"%s\", \"strategy\": \"%s\", \"seconds\": %" PRId64
                    ", \"executions\": %" PRIu64
                    ",\n \"corpus\": %zu, \"crashes\": %zu, \"hangs\": %zu,\n \"criteria\": ",
                    run->campaign->fuzzer->name, strategy_name(run->campaign->strategy), run->fuzzed_s,
                    run->progress.executions, run->counts[FINDING_INPUT], run->counts[FINDING_CRASH],
                    run->counts[FINDING_HANG]);
    summary_add_json(&json, &run->coverage);
    text_add(&json, "}\n");
    return file_write(path_join(run->arena, run->folder.path, "summary.json"), json.bytes, json.length,
                      run->error);
}

static void print_summary(const struct run *run)
{
    static const char *const names[FINDING_COUNT] = {"corpus: ", "crashes:", "hangs:  "};
    struct arena *arena = run->arena;
    putchar('\n');
    summary_print_criteria(arena, &run->coverage, stdout);
    putchar('\n');
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++)
        printf("%s %zu in %s\n", names[finding], run->counts[finding], run->folder.findings[finding]);
    if (run->unconfirmed_crashes > 0)
        printf("%zu of the crashes did not happen again when run alone: they may need what earlier inputs "
               "left in memory\n",
               run->unconfirmed_crashes);
    if (run->counts[FINDING_CRASH] > 0) {
        string_list command = command_of(run, run->builds.plain, true);
        bool takes_file = false;
        fputs("to run a crash without labels:", stdout);
        LIST_EACH (word, command) {
            takes_file |= string_equals(*word, "@@");
            printf(" %s", string_equals(*word, "@@") ? "FILE" : words_quote(arena, *word, QUOTING_SHELL));
        }
        puts(takes_file ? "" : " < FILE");
    }
    printf("report:  %s\n", path_join(arena, run->folder.path, "report/index.html"));
}

static bool run_in_folder(struct run *run, string_list seeds)
{
    const struct campaign *campaign = run->campaign;
    if (run->builds.is_harness && campaign->arguments.count > 0)
        fputs("warning: a harness takes no arguments, so --args is ignored\n", stderr);
    if (!campaign_folder_open(run->arena, campaign->folder, &run->folder, run->error) ||
        !prepare_folder(run, seeds))
        return false;
    if (!fuzz(run)) {
        /* A fuzzer that never started has found nothing that could be lost. */
        if (run->folder.is_new && run->progress.executions == 0)
            folder_remove(campaign->folder);
        return false;
    }
    if (!measure(run) || !write_summary(run))
        return false;
    print_summary(run);
    return true;
}

bool campaign_run(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    struct run run = {.arena = arena, .campaign = campaign, .folder.lock = -1, .error = error};
    string_list seeds = {0};
    LIST_EACH (path, campaign->seeds)
        if (!corpus_add(arena, *path, &seeds, error))
            return false;
    if (!campaign_folder_check(arena, campaign->folder, error))
        return false;
    const char *scratch = folder_temporary(arena, error);
    if (!scratch)
        return false;
    fputs("building\n", stderr);
    bool is_done = builds_make(arena, campaign, scratch, &run.builds, error) && run_in_folder(&run, seeds);
    campaign_folder_close(&run.folder);
    folder_remove(scratch);
    return is_done;
}
