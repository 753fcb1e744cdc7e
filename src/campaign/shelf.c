#include "campaign/shelf.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/keeper.h"
#include "base/logfile.h"
#include "base/path.h"
#include "campaign/status.h"
#include "unit/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COPYING_MS = 60 * 60 * 1000 };

static uint64_t with(uint64_t key, const char *string)
{
    return hash_pair(key, hash_string(string ? string : ""));
}

/* Equal for builds that would come out the same. */
static uint64_t key_of(const struct campaign *campaign, const struct variant *variant)
{
    uint64_t key = with(campaign->trial->recipe, campaign->fuzzer->compiler);
    if (variant->role == ROLE_FUZZED || variant->role == ROLE_COMPANION)
        key = with(key, campaign->fuzzer->glue);
    if (variant->labels != LABELS_NONE)
        key = with(with(key, campaign->criteria), settings_variable("FINECOV_PRUNE"));
    if (variant->labels != LABELS_NONE && variant->role != ROLE_MEASURED && settings_variable("FINECOV_ONCE"))
        key = with(key, settings_variable("FINECOV_ONCE"));
    return variant->role == ROLE_SANITIZED ? with(key, campaign->sanitizers) : key;
}

static bool build(const struct workshop *workshop, struct variant *variant, const char *place,
                  const char *stamp, struct error *error)
{
    struct campaign_folder folder = *workshop->folder;
    struct workshop in_shelf = *workshop;
    folder.builds = place;
    in_shelf.folder = &folder;
    status_note("building %s", variant->name);
    int64_t start_ms = clock_ms();
    struct process process;
    pid_t keeper = 0;
    if (!variant_prepare(&in_shelf, variant, &process, error) || !keeper_start(&process, &keeper, error))
        return false;
    int exit_code = keeper_await(keeper, variant_time_limit_ms(workshop->campaign));
    const char *duration = string_format(workshop->arena, "%" PRId64 "\n", clock_ms() - start_ms);
    return (!interrupt_is_pending() || FAIL(error, "interrupted")) &&
           variant_finish(&in_shelf, variant, exit_code, error) &&
           file_write(stamp, duration, strlen(duration), error);
}

/* A program may write in its folder, and trials must not see each other. */
static bool copy(const struct workshop *workshop, struct variant *variant, struct error *error)
{
    struct process process = {.errors = path_join(workshop->arena, workshop->folder->scratch, "copy.log")};
    STRINGS_ADD(workshop->arena, &process.arguments, "cp", "-a", variant->folder, workshop->folder->builds);
    variant_place(workshop->arena, variant, workshop->folder->builds);
    int status = 0;
    return process_run_tool(&process, COPYING_MS, &status, error) &&
           (status == 0 || FAIL(error, "cannot copy the %s build: %s\ncheck that the disk has room",
                                variant->name, logfile_tail(workshop->arena, process.errors, 1)));
}

bool shelf_take(const struct workshop *workshop, struct variant *variant, struct error *error)
{
    struct arena *arena = workshop->arena;
    const struct trial_terms *trial = workshop->campaign->trial;
    const char *place = string_format(arena, "%s/%s-%08" PRIx64, trial->shelf, variant->name,
                                      key_of(workshop->campaign, variant) >> 32);
    const char *stamp = path_join(arena, place, "milliseconds");
    if (!folder_create(place, error))
        return false;
    int lock = file_lock(path_join(arena, place, "lock"), true);
    if (lock < 0)
        return FAIL(error, "cannot lock %s: %s\ngive -o a folder on a file system with locks", place,
                    strerror(errno));
    variant_place(arena, variant, place);
    bool is_there = file_exists(stamp) && file_exists(variant_program(workshop, variant));
    if (!is_there) {
        unlink(stamp);
        is_there = build(workshop, variant, place, stamp, error);
    }
    close(lock);
    variant->shelved_ms = strtoll(file_read_or_empty(arena, stamp), NULL, 10);
    /* The scripts that reproduce a bug outlast the copies. */
    return is_there && (variant->role == ROLE_SANITIZED || copy(workshop, variant, error)) &&
           variant_finish(workshop, variant, 0, error);
}
