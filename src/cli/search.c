/* finecov search. */
#include "fuzz/search/search.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/process.h"
#include "cli/command.h"
#include "search/control.h"

#include <string.h>

static bool read_left_out(struct arena *arena, unsigned *left_out, struct error *error)
{
    static const struct {
        const char *name;
        enum search_part part;
    } parts[] = {{"distances", SEARCH_DISTANCES},
                 {"probing", SEARCH_PROBING},
                 {"recovery", SEARCH_RECOVERY},
                 {"resting", SEARCH_RESTING}};
    const char *list = environment_value(SEARCH_LEAVE_OUT_VARIABLE);
    char *rest = list ? arena_string(arena, list) : NULL;
    for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
        size_t i = 0;
        while (i < COUNT_OF(parts) && !string_equals(name, parts[i].name))
            i++;
        if (i == COUNT_OF(parts))
            return FAIL_USAGE(error,
                              "unknown part '%s' in " SEARCH_LEAVE_OUT_VARIABLE
                              "\nchoose from distances, probing, recovery and resting, separated by commas",
                              name);
        *left_out |= parts[i].part;
    }
    return true;
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    if (invocation->rest.count == 0)
        return FAIL_USAGE(error, "give the program after --\nusage: finecov search %s",
                          command_search.synopsis);
    if (invocation->every[OPTION_SYNC].count > 1)
        return FAIL_USAGE(error, "--sync is given twice\nrun a search for each fuzzer");
    struct search search = {.command = invocation->rest,
                            .folder = path_without_last_slashes(arena, invocation->values[OPTION_OUTPUT]),
                            .sync = invocation->values[OPTION_SYNC],
                            .fails_on_crash = invocation->values[OPTION_FAIL_ON_CRASH] != NULL};
    strings_add_all(arena, &search.seeds, invocation->every[OPTION_INPUTS]);
    strings_add_all(arena, &search.seeds, invocation->operands);
    if (!command_duration_ms(invocation, OPTION_TIME, "10m", &search.time_ms, error) ||
        !command_duration_ms(invocation, OPTION_TIMEOUT, "1s", &search.timeout_ms, error) ||
        !command_jobs(invocation->values[OPTION_JOBS], 1, &search.jobs, error) ||
        !dictionary_read(arena, invocation->every[OPTION_DICTIONARY], &search.tokens, error) ||
        !read_left_out(arena, &search.left_out, error))
        return false;
    interrupt_catch();
    return search_run(arena, &search, error);
}

const struct command command_search = {
    .name = "search",
    .summary = "drive the labels of a search build to true, alone or beside a fuzzer",
    .synopsis = "[-i INPUTS]... -o OUT [--time 10m] [-j N] [--sync FOLDER] [-x DICT] [--fail-on-crash] -- "
                "PROGRAM [ARGS]",
    .description = "Measures how far each label of a program that was built with FINECOV_MODE=search is from "
                   "being true,\n"
                   "and changes the closest input until it is. The program is a harness, or has a main that "
                   "reads stdin\n"
                   "or the file that @@ stands for. OUT gets corpus/, crashes/, hangs/, bugs/, coverage.db, "
                   "summary.json\n"
                   "and report/. After Ctrl-C or a kill, the same command goes on.",
    .examples = "  FINECOV_MODE=search finecov-cc -O2 -fsanitize=fuzzer parser.c harness.c -o searched\n"
                "  finecov search -i seeds -o out --time 5m -- ./searched\n"
                "  finecov search --sync afl-out -o out -- ./searched",
    .options = OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT) | OPTION_BIT(TIME) | OPTION_BIT(TIMEOUT) |
               OPTION_BIT(JOBS) | OPTION_BIT(SYNC) | OPTION_BIT(DICTIONARY) | OPTION_BIT(FAIL_ON_CRASH),
    .required_options = OPTION_BIT(OUTPUT),
    .run = run,
};
