#include "fuzz/search/sync.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "coverage/inputs/corpus.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How long a fuzzer that was started with us may take to make its folder. */
enum { STARTING_MS = 2000, PAUSE_MS = 50 };

/* libFuzzer reads its corpus again only if the folder's time has grown, in whole seconds. */
enum { REMINDER_MS = 1100 };

static string_list entries_of(struct arena *arena, const char *folder)
{
    string_list entries = {0};
    folder_list(arena, folder, &entries, &(struct error){0});
    return entries;
}

static bool is_afl_output(struct arena *arena, const char *folder)
{
    string_list entries = entries_of(arena, folder);
    LIST_EACH (entry, entries)
        if (corpus_is_afl_instance(arena, *entry))
            return true;
    return false;
}

static bool is_named_by(struct arena *arena, const char *process, const char *folder)
{
    struct text words = {.arena = arena};
    file_read(path_join(arena, process, "cmdline"), &words, &(struct error){0});
    const char *start = text_string(&words), *program = path_join(arena, process, "exe");
    for (const char *word = start; word < start + words.length; word += strlen(word) + 1)
        if (word[0] &&
            file_is_same(word[0] == '/' ? word : string_format(arena, "%s/cwd/%s", process, word), folder))
            return file_is_regular(program) && file_has(program, "libFuzzer: deadly signal") &&
                   !file_is_same(program, "/proc/self/exe");
    return false;
}

/* libFuzzer names an input by its SHA-1. Until it or we have written one, only its command line tells. */
static bool is_libfuzzer_corpus(struct arena *arena, const char *folder)
{
    enum { NAME_LENGTH = 40 };
    string_list entries = entries_of(arena, folder);
    LIST_EACH (entry, entries)
        if (string_starts_with(path_name(*entry), "finecov-") ||
            (strlen(path_name(*entry)) == NAME_LENGTH &&
             strspn(path_name(*entry), "0123456789abcdef") == NAME_LENGTH))
            return true;
    string_list processes = entries_of(arena, "/proc");
    LIST_EACH (process, processes)
        if (is_named_by(arena, *process, folder))
            return true;
    return entries.count == 0;
}

static bool is_fuzzers(const char *folder)
{
    struct arena *arena = arena_new();
    bool is = file_is_folder(folder) && (corpus_is_afl_instance(arena, folder) ||
                                         is_afl_output(arena, folder) || is_libfuzzer_corpus(arena, folder));
    arena_free(arena);
    return is;
}

bool sync_open(struct arena *arena, const char *folder, const char *output, struct sync *sync,
               struct error *error)
{
    for (int waited_ms = 0; !is_fuzzers(folder); waited_ms += PAUSE_MS) {
        if (waited_ms >= STARTING_MS || file_is_regular(folder))
            return FAIL(
                error,
                "%s %s\nstart the fuzzer first, and give --sync the folder of afl-fuzz's -o, or libFuzzer's "
                "first corpus; other inputs go after -i",
                folder,
                file_exists(folder) ? "is not the folder of AFL++ or of libFuzzer" : "does not exist");
        poll(NULL, 0, PAUSE_MS);
    }
    const char *path = path_absolute(arena, folder);
    *sync = (struct sync){.folder = corpus_is_afl_instance(arena, path) ? path_folder(arena, path) : path,
                          .seen.arena = arena};
    const char *ours = path_absolute(arena, output);
    if (string_equals(ours, sync->folder) || path_below(sync->folder, ours))
        return FAIL_USAGE(error,
                          "the fuzzer would read %s, which lies in its folder\ngive -o a folder outside %s",
                          output, folder);
    return access(sync->folder, W_OK) == 0 ||
           FAIL(error, "cannot write in %s\nrun the search as the user that runs the fuzzer", sync->folder);
}

/* A file that was still being written shows again, with its new size. */
void sync_list_new(struct arena *arena, struct sync *sync, string_list *paths)
{
    string_list all = {0};
    corpus_add(arena, sync->folder, &all, &(struct error){0});
    LIST_EACH (path, all) {
        size_t *seen_size = map_slot(&sync->seen, *path, strlen(*path), sizeof *seen_size);
        if (*seen_size > 0 && *seen_size % 2 == 0)
            continue;
        size_t size = file_size(*path);
        if (*seen_size / 2 != size)
            strings_add(arena, paths, *path);
        /* The lowest bit says that it may still grow. */
        *seen_size = 2 * size + (size == 0 || file_is_newer(*path, STARTING_MS));
    }
}

void sync_remind(struct sync *sync)
{
    if (sync->reminder_ms && clock_ms() >= sync->reminder_ms) {
        utimensat(AT_FDCWD, sync->folder, NULL, 0);
        sync->reminder_ms = 0;
    }
}

/* AFL++ reads the queue of each of its neighbours, in which numbers must have no gap. An earlier search may
 * have left some. */
static bool give_to_afl(struct arena *arena, struct sync *sync, const char *path, struct error *error)
{
    const char *queue = path_join(arena, sync->folder, "finecov/queue"), *name = NULL;
    do
        name = string_format(arena, "%s/id:%06zu", queue, sync->next_number++);
    while (file_exists(name));
    return folder_create(queue, error) && file_copy(path, name, error);
}

bool sync_give(struct sync *sync, const char *path, bool exits, struct error *error)
{
    struct arena *arena = arena_new();
    /* A folder that was empty at first may have become AFL++'s. */
    sync->is_afl = sync->is_afl || (sync->given == 0 && is_afl_output(arena, sync->folder));
    bool is_done = true;
    if (sync->is_afl) {
        is_done = give_to_afl(arena, sync, path, error);
    } else if (!exits) {
        is_done =
            file_copy(path, string_format(arena, "%s/finecov-%s", sync->folder, path_name(path)), error);
        sync->reminder_ms = clock_ms() + REMINDER_MS;
    }
    sync->given += is_done && (sync->is_afl || !exits);
    arena_free(arena);
    return is_done;
}

bool sync_withdraw(const struct sync *sync, const char *name)
{
    struct arena *arena = arena_new();
    bool was_there = !sync->is_afl && unlink(string_format(arena, "%s/finecov-%s", sync->folder, name)) == 0;
    arena_free(arena);
    return was_there;
}
