#include "cli/measuring.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <sched.h>

static long count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/* Our own output is no input. */
static string_list without_output(struct arena *arena, string_list paths, const char *output)
{
    const char *old = string_format(arena, "%s.old", output);
    string_list inputs = {0};
    LIST_EACH (path, paths)
        if (!string_starts_with(path_name(*path), path_name(output)) ||
            !(file_is_same(*path, output) || file_is_same(*path, old)))
            strings_add(arena, &inputs, *path);
    return inputs;
}

static bool read_options(struct arena *arena, const struct command *command,
                         const struct invocation *invocation, struct replay *replay,
                         struct given_inputs *given, struct error *error)
{
    if (invocation->rest.count == 0)
        return FAIL_USAGE(error, "give the program after --\nusage: finecov %s %s", command->name,
                          command->synopsis);
    *replay = (struct replay){.command = invocation->rest};
    string_list corpora = {0};
    strings_add_all(arena, &corpora, invocation->every[OPTION_INPUTS]);
    strings_add_all(arena, &corpora, invocation->operands);
    if (!command_duration_ms(invocation, OPTION_TIMEOUT, "1s", &replay->timeout_ms, error) ||
        !command_jobs(invocation->values[OPTION_JOBS], count_cores(), &replay->jobs, error) ||
        !given_inputs_open(arena, corpora, given, error))
        return false;
    replay->inputs = without_output(arena, given->paths, invocation->values[OPTION_OUTPUT]);
    return corpora.count == 0 || replay->inputs.count > 0 ||
           FAIL(error, "there are no inputs in %s\ngive -i a folder with at least one file",
                corpora.items[0]);
}

bool measuring_run(struct arena *arena, const struct command *command, const struct invocation *invocation,
                   measuring_work *work, struct error *error)
{
    struct replay replay;
    struct given_inputs given = {0};
    interrupt_catch();
    bool is_done = read_options(arena, command, invocation, &replay, &given, error) &&
                   work(arena, invocation, replay, &given, error);
    given_inputs_close(&given);
    return is_done;
}
