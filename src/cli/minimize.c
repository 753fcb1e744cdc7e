/* finecov minimize. */
#include "coverage/replay/minimize.h"
#include "base/file.h"
#include "base/path.h"
#include "cli/measuring.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool check_folder(struct arena *arena, const char *folder, struct error *error)
{
    string_list entries = {0};
    if (access(path_folder(arena, folder), W_OK) != 0)
        return FAIL(error, "cannot create %s\ncheck that the folder above it exists and is writable", folder);
    return !file_exists(folder) ||
           (file_is_folder(folder) && folder_list(arena, folder, &entries, error) && entries.count == 0) ||
           FAIL(error, "%s exists, and is not an empty folder\ngive -o a new one", folder);
}

/* Inputs keep their names. Of two with one name, the later gets a number before it. */
static bool copy_inputs(struct arena *arena, const struct minimum *minimum, const char *folder,
                        struct error *error)
{
    LIST_EACH (input, minimum->inputs) {
        const char *name = path_name((*input)->path), *path = path_join(arena, folder, name);
        for (unsigned number = 2; file_exists(path); number++)
            path = string_format(arena, "%s/%u-%.200s", folder, number, name);
        if (!file_copy((*input)->path, path, error))
            return false;
    }
    return true;
}

static void print_result(const struct coverage *coverage, const struct minimum *minimum, const char *folder)
{
    long long bytes = 0, all_bytes = 0;
    size_t covered = 0, failing = 0;
    LIST_EACH (input, coverage->inputs)
        all_bytes += input->size > 0 ? input->size : 0;
    LIST_EACH (label, coverage->labels)
        covered += label->covering_inputs > 0;
    LIST_EACH (input, minimum->inputs) {
        bytes += (*input)->size;
        failing += (*input)->outcome != INPUT_EXITED;
    }
    printf("%s: %zu of %zu inputs, %lld of %lld bytes, covering the same %zu labels\n", folder,
           minimum->inputs.count, coverage->inputs.count, bytes, all_bytes, covered);
    if (failing > 0)
        printf("inputs among them that crash or time out, kept for labels that no other covers: %zu\n",
               failing);
}

static bool minimize(struct arena *arena, const struct invocation *invocation, struct replay replay,
                     const struct given_inputs *given, struct error *error)
{
    (void)given;
    const char *folder = path_without_last_slashes(arena, invocation->values[OPTION_OUTPUT]);
    struct coverage coverage;
    struct minimum minimum;
    if (!check_folder(arena, folder, error) || !minimize_run(arena, replay, &coverage, &minimum, error))
        return false;
    /* A corpus that lacks some inputs would pass for a whole one. */
    const char *target = path_absolute(arena, folder),
               *draft = string_format(arena, "%s/.finecov-%ld", path_folder(arena, target), (long)getpid());
    bool is_done = folder_create(draft, error) && copy_inputs(arena, &minimum, draft, error) &&
                   (rename(draft, target) == 0 ||
                    FAIL(error, "cannot create %s: %s\ngive -o a new folder", folder, strerror(errno)));
    folder_remove(draft);
    if (is_done)
        print_result(&coverage, &minimum, folder);
    return is_done;
}

static bool run(struct arena *arena, const struct invocation *invocation, struct error *error)
{
    return measuring_run(arena, &command_minimize, invocation, minimize, error);
}

const struct command command_minimize = {
    .name = "minimize",
    .summary = "copy a small part of a corpus that covers the same labels",
    .synopsis = "-i CORPUS... -o FOLDER [-j N] [--timeout TIME] -- PROGRAM [ARGS]",
    .description =
        "Runs the program as `finecov cover` does, and copies the chosen inputs into a new folder.",
    .examples = "  finecov minimize -i out -o seeds -- ./parser @@",
    .options = MEASURING_OPTIONS,
    .required_options = OPTION_BIT(INPUTS) | OPTION_BIT(OUTPUT),
    .run = run,
};
