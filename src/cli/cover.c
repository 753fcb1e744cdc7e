/* finecov cover. */
#include "base/process.h"
#include "cli/command.h"
#include "coverage/corpus.h"
#include "coverage/replay.h"
#include "coverage/store.h"
#include "report/summary.h"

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

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->rest.count == 0)
        return FAIL_USAGE(error, "give the program after --\nusage: finecov cover %s",
                          command_cover.synopsis);
    const char *output = invocation->values[OPTION_OUTPUT];
    int status = 0;
    struct replay replay = {.command = invocation->rest, .status = &status};
    if (!command_duration_ms(invocation, OPTION_TIMEOUT, "1s", &replay.timeout_ms, error) ||
        !store_check_target(arena, output, error))
        return false;
    string_list corpora = {0};
    strings_add_all(arena, &corpora, invocation->inputs);
    strings_add_all(arena, &corpora, invocation->operands);
    LIST_EACH (corpus, corpora)
        if (!corpus_add(arena, *corpus, &replay.inputs, error))
            return false;
    if (corpora.count > 0 && replay.inputs.count == 0)
        return FAIL(error, "there are no inputs in %s\ngive -i a folder with at least one file",
                    invocation->values[OPTION_INPUTS]);

    interrupt_catch();
    struct coverage coverage;
    if (!replay_run(arena, &replay, &coverage, error) || !store_write(output, &coverage, error))
        return false;
    summary_print_inputs(&coverage, stdout);
    putchar('\n');
    summary_print_criteria(arena, &coverage, stdout);
    return check_proofs(&coverage, error) &&
           (status == 0 || FAIL(error, "%s ended with status %d\n%s has what it covered until then",
                                coverage.program, process_exit_code(status), output));
}

const struct command command_cover = {
    .name = "cover",
    .summary = "measure which labels a corpus covers",
    .synopsis = "[-i CORPUS...] -o FILE.db [--timeout TIME] -- PROGRAM [ARGS]",
    .description =
        "Runs a program that was built with FINECOV_MODE=measure on each input, and writes a coverage file.\n"
        "The input is on stdin, unless an argument has @@, which stands for its file. What an input covers\n"
        "before it crashes or times out counts.",
    .examples = "  FINECOV_MODE=measure finecov-cc parser.c -o parser\n"
                "  finecov cover -i corpus crashes -o parser.db -- ./parser @@",
    .options = OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT) | OPTION_BIT(TIMEOUT),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run,
};
