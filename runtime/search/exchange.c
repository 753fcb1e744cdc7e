#include "exchange.h"

#include "engine.h"
#include "gates.h"
#include "goals.h"
#include "pool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Saving the held inputs takes at most one part in so many of the time. */
enum { SAVING_SHARE = 200, LEAST_SAVING_PAUSE_NS = 2000000000 };

const char *exchange_path(char path[EXCHANGE_PATH_BYTES], const char *name)
{
    const struct search_settings *settings = &shared->control.settings;
    snprintf(path, EXCHANGE_PATH_BYTES, "%s/%s-%" PRIu32, settings->folder, name, settings->job);
    return path;
}

bool exchange_write(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

/* If the program has used up the descriptors, one of its own has to go. If the disk is full, finecov search
 * will soon end the search, and until then the find waits. */
void exchange_send(enum search_find kind, const struct run *run)
{
    static const char *const extensions[FIND_COUNT] = SEARCH_FIND_EXTENSIONS;
    const struct search_settings *settings = &shared->control.settings;
    char draft[EXCHANGE_PATH_BYTES], path[EXCHANGE_PATH_BYTES];
    snprintf(path, sizeof path, "%s/found/%02" PRIu32 "-%016" PRIx64 "-%08" PRIu64 "%s", settings->folder,
             settings->job, settings->seed, shared->find_count++, extensions[kind]);
    for (bool is_sent = false; !is_sent; shared->control.heartbeats++) {
        int descriptor = create(exchange_path(draft, "draft"));
        if (descriptor < 0 && errno == EMFILE)
            close(STDIN_FILENO);
        is_sent = descriptor >= 0 && exchange_write(descriptor, run->bytes, run->size);
        is_sent = descriptor >= 0 && close(descriptor) == 0 && is_sent && rename(draft, path) == 0;
        if (!is_sent)
            poll(NULL, 0, 100);
    }
    engine_now_ns();
}

static void finish_saving(int descriptor, bool is_written, const char *name)
{
    char draft[EXCHANGE_PATH_BYTES], path[EXCHANGE_PATH_BYTES];
    if (descriptor >= 0 && close(descriptor) == 0 && is_written)
        rename(exchange_path(draft, "draft"), exchange_path(path, name));
}

static bool write_held(int descriptor)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shared->open.count; i++) {
        struct input *input = shared->goals[shared->open.items[i]].holder;
        if (!input || input->saved_number > 0)
            continue;
        input->saved_number = ++count;
        if (!exchange_write(descriptor, &(struct search_entry){input->size, ENTRY_CLOSEST, 0},
                            sizeof(struct search_entry)) ||
            !exchange_write(descriptor, input->bytes, input->size))
            return false;
    }
    return true;
}

static bool write_goals(int descriptor)
{
    enum { BATCH = 256, MS_NS = 1000000 };
    struct search_goal batch[BATCH];
    for (uint32_t i = 0; i < shared->open.count;) {
        size_t count = 0;
        for (; i < shared->open.count && count < BATCH; i++) {
            const struct goal *goal = &shared->goals[shared->open.items[i]];
            if (!goal->holder)
                continue;
            batch[count] = (struct search_goal){0, goal->best.distance, goal->holder->saved_number - 1,
                                                (uint32_t)((goal->tried_ns + MS_NS - 1) / MS_NS)};
            memcpy(&batch[count++].id, shared->labels[shared->open.items[i]].id, sizeof batch->id);
        }
        if (!exchange_write(descriptor, batch, count * sizeof *batch))
            return false;
    }
    return true;
}

static void save_held(void)
{
    char draft[EXCHANGE_PATH_BYTES];
    uint64_t start_ns = engine_now_ns();
    int descriptor = create(exchange_path(draft, "draft"));
    finish_saving(descriptor, write_held(descriptor), "closest");
    descriptor = create(draft);
    finish_saving(descriptor, write_goals(descriptor), "goals");
    for (uint32_t i = 0; i < shared->open.count; i++)
        if (shared->goals[shared->open.items[i]].holder)
            shared->goals[shared->open.items[i]].holder->saved_number = 0;
    shared->saved_changes = shared->holder_changes;
    uint64_t pause_ns = (engine_now_ns() - start_ns) * SAVING_SHARE;
    shared->next_saving_ns =
        shared->now_ns + (pause_ns > LEAST_SAVING_PAUSE_NS ? pause_ns : LEAST_SAVING_PAUSE_NS);
}

/* The process may change during any run, so no descriptor stays open across one. */
static int open_inbox(void)
{
    char path[EXCHANGE_PATH_BYTES];
    snprintf(path, sizeof path, "%s/inbox", shared->control.settings.folder);
    return open(path, O_RDWR | O_CLOEXEC);
}

static bool read_entry(uint64_t offset, struct search_entry *entry)
{
    int descriptor = open_inbox();
    bool is_read =
        pread(descriptor, entry, sizeof *entry, (off_t)offset) == sizeof *entry &&
        entry->size <= sizeof shared->candidate &&
        pread(descriptor, shared->candidate, entry->size, (off_t)(offset + sizeof *entry)) == entry->size;
    close(descriptor);
    return is_read;
}

/* The file has the entry's offset plus one, or 0. Returns what it had. */
static uint64_t swap_loading(uint64_t mark)
{
    char path[EXCHANGE_PATH_BYTES];
    int descriptor = open(exchange_path(path, "loading"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    uint64_t former = 0;
    bool is_read = pread(descriptor, &former, sizeof former, 0) == sizeof former;
    is_read &= pwrite(descriptor, &mark, sizeof mark, 0) == sizeof mark;
    close(descriptor);
    return is_read ? former : 0;
}

void exchange_skip_destructive(void)
{
    uint64_t mark = swap_loading(0);
    struct search_entry entry;
    if (mark == 0 || !read_entry(mark - 1, &entry))
        return;
    entry.kind = ENTRY_DESTRUCTIVE;
    int descriptor = open_inbox();
    if (pwrite(descriptor, &entry, sizeof entry, (off_t)(mark - 1)) == sizeof entry)
        exchange_send(FIND_CRASHES, &(struct run){.bytes = shared->candidate, .size = entry.size});
    close(descriptor);
}

static bool take_entry(void)
{
    struct search_entry entry;
    uint64_t offset = shared->inbox_read;
    if (offset >= shared->control.inbox_size || !read_entry(offset, &entry))
        return false;
    shared->inbox_read += sizeof entry + entry.size;
    if (entry.kind == ENTRY_TOKEN)
        pool_add_token(shared->candidate, entry.size);
    /* A new state has not run even this job's own finds. */
    bool is_own =
        entry.finder == shared->control.settings.job && offset >= shared->control.settings.old_inbox_size;
    if ((entry.kind != ENTRY_INPUT && entry.kind != ENTRY_CLOSEST) || is_own)
        return true;
    bool is_fuzzers = entry.finder == SEARCH_FUZZER;
    if (entry.size > shared->largest_seed && (entry.finder == 0 || is_fuzzers) && entry.kind == ENTRY_INPUT)
        shared->largest_seed = entry.size;
    swap_loading(offset + 1);
    gates_wake_all(true);
    uint64_t true_count = shared->control.true_count;
    engine_run_entry(shared->candidate, entry.size, entry.kind == ENTRY_INPUT);
    shared->control.true_by_fuzzer += is_fuzzers ? shared->control.true_count - true_count : 0;
    swap_loading(0);
    return true;
}

void exchange_attend(void)
{
    struct search_control *control = &shared->control;
    bool has_loaded = shared->next_saving_ns > 0;
    for (bool waits = true; waits && !control->is_stopping; control->heartbeats++) {
        waits = control->has_more_seeds;
        if (take_entry())
            waits = true;
        else if (waits)
            poll(NULL, 0, 1);
    }
    /* Until all are loaded, the file of an earlier search has more. */
    if (!has_loaded && !control->is_stopping)
        shared->next_saving_ns = engine_now_ns() + LEAST_SAVING_PAUSE_NS;
    if (has_loaded && (control->is_stopping || (shared->saved_changes != shared->holder_changes &&
                                                shared->now_ns >= shared->next_saving_ns)))
        save_held();
    if (control->is_stopping)
        _exit(0);
}
