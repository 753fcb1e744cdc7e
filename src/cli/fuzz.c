/* finecov fuzz. */
#include "base/path.h"
#include "base/words.h"
#include "campaign/campaign.h"
#include "cc/compiler.h"
#include "cli/command.h"
#include "unit/settings.h"

static bool parse_strategy(const char *name, enum strategy *strategy, struct error *error)
{
    for (*strategy = 0; *strategy < STRATEGY_COUNT; ++*strategy)
        if (!name || string_equals(name, strategy_name(*strategy)))
            return true;
    return FAIL_USAGE(error, "unknown strategy '%s'\nchoose all or plain", name);
}

/* The builds would find these mistakes too, but would report them as a build that fails. */
static bool check_setup(struct arena *arena, const struct campaign *campaign, struct error *error)
{
    const char *command = settings_variable("FINECOV_CC");
    struct settings settings;
    struct compiler compiler;
    return settings_read(arena, campaign->criteria, &settings, error) &&
           command_check_files(campaign->sources, error) && fuzzer_check(arena, campaign->fuzzer, error) &&
           compiler_named(arena, command ? command : campaign->fuzzer->compiler, (string_list){0}, &compiler,
                          error);
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    const char *const *values = invocation->values;
    if (invocation->operands.count == 0)
        return FAIL_USAGE(error, "give the C files to fuzz\nusage: finecov fuzz %s", command_fuzz.synopsis);
    struct campaign campaign = {.criteria = values[OPTION_CRITERIA],
                                .sources = invocation->operands,
                                .flags = invocation->rest,
                                .seeds = invocation->inputs,
                                .folder = path_without_last_slashes(arena, values[OPTION_OUTPUT])};
    if (values[OPTION_ARGUMENTS])
        words_split(arena, values[OPTION_ARGUMENTS], QUOTING_SHELL, &campaign.arguments);
    int64_t time_ms = 0;
    if (!fuzzer_find(values[OPTION_FUZZER] ? values[OPTION_FUZZER] : "afl", &campaign.fuzzer, error) ||
        !parse_strategy(values[OPTION_STRATEGY], &campaign.strategy, error) ||
        !command_duration_ms(invocation, OPTION_TIME, "10m", &time_ms, error) ||
        !command_duration_ms(invocation, OPTION_TIMEOUT, "1s", &campaign.timeout_ms, error) ||
        !check_setup(arena, &campaign, error))
        return false;
    campaign.time_s = (time_ms + 999) / 1000;
    interrupt_catch();
    return campaign_run(arena, &campaign, error);
}

const struct command command_fuzz = {
    .name = "fuzz",
    .summary = "build C files with labels, fuzz them, and report their coverage",
    .synopsis = "[-i SEEDS] -o OUT [--time 10m] [OPTIONS] FILE.c... [-- CFLAGS]",
    .description =
        "The files define either main or LLVMFuzzerTestOneInput. OUT gets corpus/, crashes/, hangs/,\n"
        "coverage.db, summary.json and report/. Ctrl-C ends the fuzzing early, and the same command goes on "
        "from\n"
        "the corpus in OUT.",
    .examples = "  finecov fuzz -o out --time 5m parser.c harness.c -- -Iinclude -fsanitize=address\n"
                "  finecov fuzz -i seeds -o out --args '-d @@' tool.c",
    .options = OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT) | OPTION_BIT(CRITERIA) | OPTION_BIT(TIME) |
               OPTION_BIT(TIMEOUT) | OPTION_BIT(FUZZER) | OPTION_BIT(STRATEGY) | OPTION_BIT(ARGUMENTS),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run,
};
