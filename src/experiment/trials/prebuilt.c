#include "experiment/trials/prebuilt.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/logfile.h"
#include "base/path.h"
#include "base/supervisor.h"
#include "fuzz/output/status.h"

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
static uint64_t key_of(const struct build_settings *settings, const struct variant *variant)
{
    uint64_t key = with(settings->prebuilt->recipe, settings->fuzzer->compiler);
    if (build_is_run_by_fuzzer(variant->kind))
        key = with(key, settings->fuzzer->glue);
    if (variant->labels != LABELS_NONE)
        key = with(with(key, settings->criteria), environment_value("FINECOV_PRUNE"));
    if (variant->labels != LABELS_NONE && variant->kind != BUILD_MEASURING &&
        environment_value("FINECOV_ONCE"))
        key = with(key, environment_value("FINECOV_ONCE"));
    return build_is_sanitized(variant->kind) ? with(key, settings->sanitizers) : key;
}

static bool build(const struct build_context *context, struct variant *variant, const char *place,
                  const char *stamp, struct error *error)
{
    struct campaign_folder folder = *context->folder;
    struct build_context ahead = *context;
    folder.builds = place;
    ahead.folder = &folder;
    status_note("building %s", variant->name);
    int64_t start_ms = clock_ms();
    struct process process;
    pid_t supervisor = 0;
    if (!variant_prepare(&ahead, variant, &process, error) || !supervisor_start(&process, &supervisor, error))
        return false;
    int exit_code = supervisor_await(supervisor, variant_time_limit_ms(&context->settings));
    const char *duration = string_format(context->arena, "%" PRId64 "\n", clock_ms() - start_ms);
    return (!interrupt_is_pending() || FAIL(error, "interrupted")) &&
           variant_finish(&ahead, variant, exit_code, error) &&
           file_write(stamp, duration, strlen(duration), error);
}

/* A program may write in its folder, and trials must not see each other. */
static bool copy(const struct build_context *context, struct variant *variant, struct error *error)
{
    struct process process = {.errors = path_join(context->arena, context->folder->scratch, "copy.log")};
    STRINGS_ADD(context->arena, &process.arguments, "cp", "-a", variant->folder, context->folder->builds);
    variant_place(context->arena, variant, context->folder->builds);
    int status = 0;
    return process_run_tool(&process, COPYING_MS, &status, error) &&
           (status == 0 || FAIL(error, "cannot copy the %s build: %s\ncheck that the disk has room",
                                variant->name, logfile_tail(context->arena, process.errors, 1)));
}

bool prebuilt_take(const struct build_context *context, struct variant *variant, struct error *error)
{
    struct arena *arena = context->arena;
    const char *place = string_format(arena, "%s/%s-%08" PRIx64, context->settings.prebuilt->folder,
                                      variant->name, key_of(&context->settings, variant) >> 32);
    const char *stamp = path_join(arena, place, "milliseconds");
    if (!folder_create(place, error))
        return false;
    int lock = file_lock(path_join(arena, place, "lock"), true);
    if (lock < 0)
        return FAIL(error, "cannot lock %s: %s\ngive -o a folder on a file system with locks", place,
                    strerror(errno));
    variant_place(arena, variant, place);
    bool is_there = file_exists(stamp) && file_exists(variant_program(context, variant));
    if (!is_there) {
        unlink(stamp);
        is_there = build(context, variant, place, stamp, error);
    }
    close(lock);
    variant->prebuilt_ms = strtoll(file_read_or_empty(arena, stamp), NULL, 10);
    /* The scripts that reproduce a bug outlast the copies. */
    return is_there && (build_is_sanitized(variant->kind) || copy(context, variant, error)) &&
           variant_finish(context, variant, 0, error);
}
