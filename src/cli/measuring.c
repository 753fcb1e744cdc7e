#include "cli/measuring.h"

#include "base/map.h"
#include "base/path.h"
#include "coverage/corpus.h"

#include <sched.h>
#include <string.h>

static long count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/* A file counts once, though two corpora that were named may both hold it. Our own output is no input. */
static bool add_corpora(struct arena *arena, string_list corpora, const char *output, string_list *inputs,
                        struct error *error)
{
    struct map seen = {.arena = arena};
    map_add(&seen, path_absolute(arena, output));
    map_add(&seen, string_format(arena, "%s.old", path_absolute(arena, output)));
    LIST_EACH (corpus, corpora) {
        string_list found = {0};
        if (!corpus_add(arena, *corpus, &found, error))
            return false;
        const char *absolute = path_absolute(arena, *corpus);
        LIST_EACH (path, found) {
            const char *below = *path + strlen(*corpus);
            const char *key = *below ? path_join(arena, absolute, below + (*below == '/')) : absolute;
            if (map_add(&seen, key))
                strings_add(arena, inputs, *path);
        }
    }
    return true;
}

bool measuring_read(struct arena *arena, const struct command *command, const struct invocation *invocation,
                    struct replay *replay, struct error *error)
{
    if (invocation->rest.count == 0)
        return FAIL_USAGE(error, "give the program after --\nusage: finecov %s %s", command->name,
                          command->synopsis);
    *replay = (struct replay){.command = invocation->rest};
    string_list corpora = {0};
    strings_add_all(arena, &corpora, invocation->every[OPTION_INPUTS]);
    strings_add_all(arena, &corpora, invocation->operands);
    return command_duration_ms(invocation, OPTION_TIMEOUT, "1s", &replay->timeout_ms, error) &&
           command_jobs(invocation->values[OPTION_JOBS], count_cores(), &replay->jobs, error) &&
           add_corpora(arena, corpora, invocation->values[OPTION_OUTPUT], &replay->inputs, error) &&
           (corpora.count == 0 || replay->inputs.count > 0 ||
            FAIL(error, "there are no inputs in %s\ngive -i a folder with at least one file",
                 corpora.items[0]));
}
