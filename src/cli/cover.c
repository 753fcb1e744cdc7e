/* finecov cover. */
#include "base/file.h"
#include "base/process.h"
#include "cli/measuring.h"
#include "coverage/report/advice_text.h"
#include "coverage/report/summary.h"
#include "coverage/store/store.h"

enum { SHOWN_GAPS = 5 };

/* Only a build with FINECOV_PRUNE=check records such labels. */
static bool check_proofs(const struct coverage *coverage, struct error *error)
{
    LIST_EACH (label, coverage->labels)
        if (label->reason && label->covering_inputs > 0)
            return FAIL(error,
                        "%s:%lld: %s is covered, though it was called infeasible: %s\n"
                        "if the program corrupts no memory and has no data race, this is a bug in finecov; "
                        "FINECOV_PRUNE=0 avoids it",
                        label->site->file, (long long)label->site->line, label->predicate, label->reason);
    return true;
}

static bool set_aside(struct arena *arena, const char *output, struct error *error)
{
    if (!store_keep_old(arena, output, error))
        return false;
    fprintf(stderr, "finecov: %s was of another build, command or time limit, and is now %s.old\n", output,
            output);
    return true;
}

static bool measure_corpus(struct arena *arena, const char *output, struct replay *replay,
                           const struct given_inputs *given, struct coverage *coverage, struct error *error)
{
    replay->keeps_partial = true;
    if (!replay_run(arena, replay, coverage, error))
        return false;
    LIST_EACH (input, coverage->inputs)
        input->path = given_inputs_origin(arena, given, input->path);
    if ((replay->is_other_build && !set_aside(arena, output, error)) || !store_write(output, coverage, error))
        return false;
    if (replay->is_partial)
        fprintf(stderr, "finecov: interrupted after %zu inputs; without --fresh, the same command goes on\n",
                coverage->inputs.count);
    else if (replay->known_count > 0)
        fprintf(stderr, "finecov: new inputs, added to the %zu in %s: %zu\n", replay->known_count, output,
                coverage->inputs.count - replay->known_count);
    return !replay->is_partial || FAIL(error, "interrupted");
}

static bool measure_suite(struct arena *arena, const struct invocation *invocation, struct coverage *coverage,
                          int *status, struct error *error)
{
    const char *output = invocation->values[OPTION_OUTPUT];
    bool was_corpus = coverage->build != 0;
    if (invocation->values[OPTION_TIMEOUT] || invocation->values[OPTION_JOBS])
        return FAIL_USAGE(error,
                          "--timeout and -j are for inputs, and there are none\ngive -i a folder of inputs");
    return replay_suite(arena, invocation->rest, coverage, status, error) &&
           (!was_corpus || set_aside(arena, output, error)) && store_write(output, coverage, error);
}

static bool cover(struct arena *arena, const struct invocation *invocation, struct replay replay,
                  const struct given_inputs *given, struct error *error)
{
    const char *output = invocation->values[OPTION_OUTPUT];
    struct coverage coverage = {0};
    if (!store_check_target(arena, output, error))
        return false;
    if (file_size(output) > 0 && !invocation->values[OPTION_FRESH] &&
        !store_read(arena, output, &coverage, error))
        return FAIL(error, "%s is damaged\nadd --fresh to replace it", output);
    int status = 0;
    if (replay.inputs.count > 0 ? !measure_corpus(arena, output, &replay, given, &coverage, error)
                                : !measure_suite(arena, invocation, &coverage, &status, error))
        return false;
    summary_print_inputs(&coverage, stdout);
    putchar('\n');
    summary_print_criteria(arena, &coverage, stdout);
    struct gaps gaps = gaps_find(arena, &coverage);
    advice_print_gaps(arena, &gaps, SHOWN_GAPS, stdout);
    return check_proofs(&coverage, error) &&
           (status == 0 || FAIL(error, "%s ended with status %d\n%s has what it covered", coverage.program,
                                process_exit_code(status), output));
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    return measuring_run(arena, &command_cover, invocation, cover, error);
}

const struct command command_cover = {
    .name = "cover",
    .summary = "measure which labels a corpus or a test suite covers",
    .synopsis = "[-i CORPUS...] -o FILE.db [-j N] [--timeout TIME] [--fresh] -- PROGRAM [ARGS]",
    .description =
        "Runs a program that was built with FINECOV_MODE=measure on each input, and writes a coverage file.\n"
        "The input is on stdin, unless an argument has @@, which stands for its file. What an input covers\n"
        "before it crashes or times out counts. A second run adds only the new inputs. Without a corpus,\n"
        "it runs the command once, and measures all that it starts.",
    .examples = "  FINECOV_MODE=measure finecov-cc parser.c -o parser\n"
                "  finecov cover -i corpus crashes -o parser.db -- ./parser @@\n"
                "  finecov cover -o tests.db -- make check",
    .options = MEASURING_OPTIONS | OPTION_BIT(FRESH),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run,
};
