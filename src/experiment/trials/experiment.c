#include "experiment/trials/experiment.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/inputs/corpus.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The marker goes on with the random seed. */
static const char marker_start[] = "format 1\nseed ";

bool experiment_open(struct arena *arena, const struct plan *plan, const char *name,
                     struct experiment *experiment, struct error *error)
{
    const char *marker = file_read_or_empty(arena, path_join(arena, name, EXPERIMENT_MARKER));
    if (!marker[0])
        return FAIL(error, "%s is not the folder of an experiment\nstart one with `finecov experiment run`",
                    name);
    if (!string_starts_with(marker, marker_start))
        return FAIL(error, "%s was made by a newer finecov\nupgrade finecov, or give -o another folder",
                    name);
    *experiment = (struct experiment){.arena = arena,
                                      .plan = plan,
                                      .name = name,
                                      .path = path_absolute(arena, name),
                                      .seed = (uint32_t)strtoul(marker + strlen(marker_start), NULL, 10)};
    if (!plan->seed || plan->seed == experiment->seed)
        return true;
    return PLAN_MISTAKE(plan, plan_entry(&plan->top, "seed")->line, error,
                        "the experiment in %s has the seed %u\nuse that, or give -o another folder", name,
                        (unsigned)experiment->seed);
}

bool experiment_create(struct arena *arena, const struct plan *plan, const char *name,
                       struct experiment *experiment, struct error *error)
{
    const char *marker = path_join(arena, name, EXPERIMENT_MARKER);
    if (file_size(marker) > 0)
        return experiment_open(arena, plan, name, experiment, error);
    string_list entries = {0};
    if (file_exists(name) && (!folder_list(arena, name, &entries, error) || entries.count > 0))
        return FAIL(error, "%s exists, and is not the folder of an experiment\ngive -o a new or empty folder",
                    name);
    uint64_t seed = hash_pair((uint64_t)clock_date_ms(), (uint64_t)getpid()) % INT32_MAX + 1;
    const char *text = string_format(arena, "%s%u\n", marker_start, plan->seed ? plan->seed : (unsigned)seed);
    return folder_create(name, error) && file_write_durably(marker, text, strlen(text), error) &&
           experiment_open(arena, plan, name, experiment, error);
}

const char *experiment_path(const struct experiment *experiment, const char *name)
{
    return path_join(experiment->arena, experiment->path, name);
}

const char *experiment_target_path(const struct experiment *experiment, const struct section *target,
                                   const char *name)
{
    return string_format(experiment->arena, "%s/targets/%s/%s", experiment->path, target->name, name);
}

bool experiment_is_running(const struct experiment *experiment)
{
    return file_is_locked(experiment_path(experiment, "lock"));
}
