#include "fuzz/output/folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "coverage/inputs/corpus.h"
#include "fuzz/output/status.h"
#include "fuzz/output/work_folder.h"
#include "search/control.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* This file marks the folder as ours, states its format, and is the lock. */
static const char marker_name[] = CAMPAIGN_MARKER, marker_text[] = "format 1\n";
static const char mature_name[] = ".finecov-mature";

static bool check(struct arena *arena, const char *path, struct error *error)
{
    const char *marker = path_join(arena, path, marker_name);
    if (file_size(marker) > 0)
        return string_equals(file_read_or_empty(arena, marker), marker_text) ||
               FAIL(error, "%s was made by a newer finecov\nupgrade finecov, or give -o another folder",
                    path);
    string_list entries = {0};
    return !file_exists(path) ||
           (file_is_folder(path) && folder_list(arena, path, &entries, error) && entries.count == 0) ||
           FAIL(error, "%s exists, and is not the folder of a campaign\ngive -o a new or empty folder", path);
}

bool campaign_folder_is_one(struct arena *arena, const char *path)
{
    return file_is_regular(path_join(arena, path, marker_name));
}

static bool refuse_busy(const struct campaign_folder *folder, struct error *error)
{
    return FAIL(error, "another campaign is running in %s\nwait for it, or give -o another folder",
                folder->name);
}

/* Supervisors do not inherit this kind of lock, so it ends the moment that we are killed. Closing any
 * descriptor of the file would end it too, so the file is never opened again. */
static bool lock_marker(struct arena *arena, struct campaign_folder *folder, struct error *error)
{
    const char *marker = path_join(arena, folder->path, marker_name);
    const ssize_t length = sizeof marker_text - 1;
    folder->lock = open(marker, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock >= 0 && fcntl(folder->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
        (errno == EACCES || errno == EAGAIN))
        return refuse_busy(folder, error);
    return (folder->lock >= 0 &&
            (file_size(marker) > 0 || write(folder->lock, marker_text, length) == length)) ||
           FAIL(error, "cannot write in %s: %s\ngive -o a folder that is writable and has room", folder->name,
                strerror(errno));
}

/* They do inherit this kind, so it waits for those of a killed campaign to stop their fuzzers. */
static bool lock_work(struct campaign_folder *folder, struct error *error)
{
    enum { PATIENCE_MS = 15000, PAUSE_MS = 20 };
    folder->work_lock = open(folder->work, O_RDONLY | O_CLOEXEC);
    for (int waited_ms = 0; flock(folder->work_lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         waited_ms += PAUSE_MS) {
        if (waited_ms > PATIENCE_MS)
            return refuse_busy(folder, error);
        poll(NULL, 0, PAUSE_MS);
    }
    return true;
}

bool campaign_folder_open(struct arena *arena, const char *path, const char *shared_builds,
                          struct campaign_folder *folder, struct error *error)
{
    static const char *const names[FINDING_COUNT] = {"corpus", "crashes", "hangs"};
    *folder = (struct campaign_folder){.name = path, .extension = "", .lock = -1, .work_lock = -1};
    /* A path such as new/../old leads somewhere only once its parent exists. */
    if (!folder_create(path_folder(arena, path), error) || !check(arena, path, error) ||
        !folder_create(path, error))
        return false;
    folder->path = path_absolute(arena, path);
    folder->coverage = path_join(arena, folder->path, "coverage.db");
    folder->work = lock_marker(arena, folder, error) ? work_folder_make(arena, folder->path, error) : NULL;
    if (!folder->work)
        return false;
    folder->build_work = shared_builds ? shared_builds : folder->work;
    folder->builds = path_join(arena, folder->build_work, "builds");
    folder->rounds = path_join(arena, folder->work, "rounds");
    folder->scratch = path_join(arena, folder->work, "tmp");
    folder->seeds = path_join(arena, folder->work, "seeds");
    folder->run_folders = path_join(arena, folder->work, "run");
    folder->found = path_join(arena, folder->work, "search/found");
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        folder->findings[finding] = path_join(arena, folder->path, names[finding]);
        if (!folder_create(folder->findings[finding], error))
            return false;
    }
    return lock_work(folder, error);
}

void campaign_folder_close(struct campaign_folder *folder)
{
    /* Its links would lead a tool that copies the folder all over the disk. */
    if (folder->inventory)
        folder_remove(folder->run_folders);
    if (folder->work_lock >= 0)
        close(folder->work_lock);
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = folder->work_lock = -1;
}

const char *campaign_folder_of_round(struct arena *arena, const struct campaign_folder *folder,
                                     const struct fuzzer *fuzzer, size_t number)
{
    return string_format(arena, "%s/%zu.%s", folder->rounds, number, fuzzer->name);
}

static bool recover_round(struct arena *arena, const struct campaign_folder *folder, const char *round,
                          struct error *error)
{
    const struct fuzzer *fuzzer = NULL;
    struct error ignored;
    if (!path_extension(round)[0] || !fuzzer_find(path_extension(round) + 1, &fuzzer, &ignored))
        return true;
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++) {
        string_list paths = {0};
        fuzzer->list_findings(arena, round, finding, &paths);
        LIST_EACH (path, paths)
            if (!campaign_folder_keep(arena, folder, finding, *path, true, &(struct kept){0}, error))
                return false;
    }
    return true;
}

static bool recover_search(struct arena *arena, const struct campaign_folder *folder, struct error *error)
{
    static const char *const extensions[FIND_COUNT] = SEARCH_FIND_EXTENSIONS;
    string_list paths = {0};
    folder_list(arena, folder->found, &paths, &(struct error){0});
    LIST_EACH (path, paths) {
        bool is_crash = string_equals(path_extension(*path), extensions[FIND_CRASHES]);
        if (string_equals(path_extension(*path), extensions[FIND_HANGS]))
            continue;
        if (!campaign_folder_keep(arena, folder, is_crash ? FINDING_CRASH : FINDING_INPUT, *path, true,
                                  &(struct kept){0}, error))
            return false;
        unlink(*path);
    }
    return true;
}

/* No later run can use a frontier's build. */
static void remove_passing_builds(struct arena *arena, const struct campaign_folder *folder)
{
    string_list builds = {0};
    folder_list(arena, folder->builds, &builds, &(struct error){0});
    LIST_EACH (build, builds)
        if (string_starts_with(path_name(*build), "frontier") || string_equals(path_name(*build), "snapshot"))
            folder_remove(*build);
}

bool campaign_folder_take_inventory(struct arena *arena, struct campaign_folder *folder, struct error *error)
{
    folder->inventory = ARENA_NEW(arena, struct inventory);
    folder->inventory->arena = arena;
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++)
        if (!corpus_add(arena, folder->findings[finding], &folder->inventory->paths[finding], error))
            return false;
    return true;
}

/* One that was kept before the folder had an extension keeps its name. */
const char *campaign_folder_name(struct arena *arena, const struct campaign_folder *folder,
                                 const struct text *contents)
{
    const char *hash =
        string_format(arena, "%016" PRIx64, hash_bytes(text_string(contents), contents->length));
    for (enum finding finding = 0; finding < FINDING_COUNT && folder->extension[0]; finding++)
        if (file_exists(path_join(arena, folder->findings[finding], hash)))
            return hash;
    return string_format(arena, "%s%s", hash, folder->extension);
}

void campaign_folder_choose_extension(struct arena *arena, struct campaign_folder *folder, const char *chosen,
                                      string_list seeds)
{
    string_list corpus = {0};
    folder_list(arena, folder->findings[FINDING_INPUT], &corpus, &(struct error){0});
    folder->extension = chosen ? chosen : corpus_usual_extension(corpus);
    if (!folder->extension[0])
        folder->extension = corpus_usual_extension(seeds);
    size_t others = 0;
    LIST_EACH (seed, seeds)
        others +=
            corpus_extension_of(*seed)[0] && !string_equals(corpus_extension_of(*seed), folder->extension);
    if (others > 0)
        status_note("warning: the program gets each input in a file that ends in %s, though %zu of the seeds "
                    "end otherwise\n"
                    "  if it goes by the name, run a campaign for each extension",
                    folder->extension, others);
}

bool campaign_folder_recover(struct arena *arena, const struct campaign_folder *folder, struct error *error)
{
    /* These go first, to make room on a full disk. */
    const char *const remade[] = {folder->scratch, folder->seeds};
    for (size_t i = 0; i < COUNT_OF(remade); i++)
        folder_remove(remade[i]);
    folder_remove(folder->run_folders);
    remove_passing_builds(arena, folder);
    string_list rounds = {0};
    if (file_exists(folder->rounds) && !folder_list(arena, folder->rounds, &rounds, error))
        return false;
    LIST_EACH (round, rounds)
        if (!recover_round(arena, folder, *round, error))
            return false;
    folder_remove(folder->rounds);
    for (size_t i = 0; i < COUNT_OF(remade); i++)
        if (!folder_create(remade[i], error))
            return false;
    return folder_create(folder->builds, error) && recover_search(arena, folder, error);
}

static bool keep_contents(struct arena *arena, const struct campaign_folder *folder, enum finding finding,
                          const struct text *contents, struct kept *kept, struct error *error)
{
    const char *name = kept->name = campaign_folder_name(arena, folder, contents);
    const char *copy = path_join(contents->arena, folder->findings[finding], name);
    kept->was_seed = finding != FINDING_INPUT && unlink(path_join(contents->arena, folder->seeds, name)) == 0;
    if (file_exists(copy))
        return true;
    kept->path = arena_string(arena, copy);
    if (!file_write(copy, text_string(contents), contents->length, error))
        return false;
    struct inventory *inventory = folder->inventory;
    if (inventory)
        strings_add(inventory->arena, &inventory->paths[finding], arena_string(inventory->arena, copy));
    return true;
}

bool campaign_folder_keep(struct arena *arena, const struct campaign_folder *folder, enum finding finding,
                          const char *path, bool is_find, struct kept *kept, struct error *error)
{
    *kept = (struct kept){0};
    struct stat status;
    struct text contents = {.arena = arena_new()};
    bool is_read = file_read(path, &contents, error);
    bool is_kept = is_read ? keep_contents(arena, folder, finding, &contents, kept, error)
                           : is_find && !file_is_regular(path);
    /* The copy's name is a hash, so only its time says when it was found. */
    if (is_kept && kept->path && is_find && stat(path, &status) == 0)
        utimensat(AT_FDCWD, kept->path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    arena_free(contents.arena);
    return is_kept;
}

bool campaign_folder_is_mature(struct arena *arena, const struct campaign_folder *folder)
{
    return file_exists(path_join(arena, folder->path, mature_name));
}

void campaign_folder_set_mature(struct arena *arena, const struct campaign_folder *folder)
{
    struct error ignored;
    file_write(path_join(arena, folder->path, mature_name), "", 0, &ignored);
}

bool campaign_folder_check_room(const struct campaign_folder *folder, struct error *error)
{
    enum { LEAST_BYTES = 32 << 20, LEAST_FILES = 500 };
    struct statvfs disk;
    /* Some file systems do not count blocks or files, and say that they have none. */
    return statvfs(folder->path, &disk) != 0 ||
           ((disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= LEAST_BYTES) &&
            (disk.f_files == 0 || disk.f_favail >= LEAST_FILES)) ||
           FAIL(error,
                "the disk of %s is nearly full: it has less than 32 MiB or 500 files free\n"
                "make room, and the same command goes on with all that was found",
                folder->name);
}
