#include "snapshot.h"

#include "control.h"
#include "heap.h"
#include "units.h"
#include "usage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_RANGES = 1 << 16, MOST_MAP_BYTES = 1 << 20, MOST_JOINED_GAP = 256 };

/* A long run of zeros that no file is behind is not copied. Its pages are given back instead, which costs
 * only for those that a run has touched. */
enum { LEAST_ZERO_BYTES = 256 << 10, MOST_SCANNED_BYTES = 64 << 20, MOST_LISTED = 64 };

struct range {
    uintptr_t start, end;
};

struct short_list {
    size_t count;
    struct range items[MOST_LISTED];
};

struct snapshot {
    size_t count, size;
    bool is_impossible;
    unsigned floating_state[8];
    struct short_list anonymous, zeros;
    struct range ranges[MOST_RANGES];
    char bytes[SNAPSHOT_MOST_BYTES], maps[MOST_MAP_BYTES];
};

static struct snapshot *const snapshot = HEAP_SPARE(SPARE_SNAPSHOT);

static void add_range(uintptr_t start, uintptr_t end)
{
    struct range *last = snapshot->count > 0 ? &snapshot->ranges[snapshot->count - 1] : NULL;
    if (last && start - last->end <= MOST_JOINED_GAP)
        last->end = end;
    else if (snapshot->count < MOST_RANGES)
        snapshot->ranges[snapshot->count++] = (struct range){start, end};
    else
        snapshot->is_impossible = true;
}

static void leave_out(uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; i < snapshot->count && snapshot->count < MOST_RANGES; i++) {
        struct range *range = &snapshot->ranges[i];
        if (range->start <= start && end <= range->end) {
            snapshot->ranges[snapshot->count++] = (struct range){end, range->end};
            range->end = start;
            return;
        }
    }
}

/* A line is like "5600-5800 rw-p 00000000 00:00 0 NAME". */
static void add_mapping(char *line, uintptr_t stack_start)
{
    uintptr_t start = strtoul(line, &line, 16), end = strtoul(line + 1, &line, 16);
    bool is_stack = strstr(line, "[stack]");
    if (line[2] != 'w' || heap_has(start) || (is_stack && stack_start == 0) ||
        strstr(line, "/memfd:" SEARCH_STATE_NAME))
        return;
    snapshot->is_impossible |= line[1] != 'r' || line[4] != 'p';
    add_range(is_stack && stack_start > start ? stack_start : start, end);
    if (!is_stack && strstr(line, " 00:00 0") && end - start >= LEAST_ZERO_BYTES &&
        end - start <= MOST_SCANNED_BYTES && snapshot->anonymous.count < MOST_LISTED)
        snapshot->anonymous.items[snapshot->anonymous.count++] = (struct range){start, end};
}

static bool is_zero_page(uintptr_t start)
{
    const char *page = (const char *)start;
    return page[0] == 0 && memcmp(page, page + 1, PAGE_BYTES - 1) == 0;
}

static void find_zeros_within(struct range range, struct range mapping)
{
    uintptr_t start = range.start > mapping.start ? range.start : mapping.start,
              end = range.end < mapping.end ? range.end : mapping.end;
    for (start += -start % PAGE_BYTES; start < end && snapshot->zeros.count < MOST_LISTED;) {
        uintptr_t after = start;
        while (after + PAGE_BYTES <= end && is_zero_page(after))
            after += PAGE_BYTES;
        if (after - start >= LEAST_ZERO_BYTES) {
            leave_out(start, after);
            snapshot->zeros.items[snapshot->zeros.count++] = (struct range){start, after};
        }
        start = after + PAGE_BYTES;
    }
}

static void find_zeros(void)
{
    for (size_t i = 0; i < snapshot->anonymous.count; i++)
        for (size_t j = 0, count = snapshot->count; j < count; j++)
            find_zeros_within(snapshot->ranges[j], snapshot->anonymous.items[i]);
}

/* The modes and flags of floating-point arithmetic. fegetenv would need libm, and only x86-64 takes
 * snapshots. */
static void move_floating_state(bool restores)
{
#ifdef __x86_64__
    unsigned *state = snapshot->floating_state;
    if (!restores)
        __asm__ volatile("fnstenv (%0); stmxcsr 28(%0)" : : "r"(state) : "memory");
    __asm__ volatile("fldenv (%0); ldmxcsr 28(%0)" : : "r"(state) : "memory");
#else
    (void)restores;
#endif
}

bool snapshot_take(size_t most_bytes, uintptr_t stack_start)
{
    snapshot->count = snapshot->size = snapshot->anonymous.count = snapshot->zeros.count = 0;
    size_t length = usage_read_file("/proc/self/maps", snapshot->maps, sizeof snapshot->maps);
    snapshot->is_impossible =
        length == 0 || length + 1 == sizeof snapshot->maps || usage_read().thread_count != 1;
    for (char *rest = snapshot->maps; *rest && !snapshot->is_impossible && strchr(rest, '\n');)
        add_mapping(strsep(&rest, "\n"), stack_start);
    if (snapshot->is_impossible)
        return false;
    units_list_records(leave_out);
    /* A harness is put back only after a fault, which does not repay the search for zeros. */
    if (stack_start != 0)
        find_zeros();
    heap_list_used(add_range);
    for (const struct range *range = snapshot->ranges; range < snapshot->ranges + snapshot->count; range++)
        snapshot->size += range->end - range->start;
    if (snapshot->is_impossible || snapshot->size > most_bytes)
        return false;
    move_floating_state(false);
    char *copy = snapshot->bytes;
    for (const struct range *range = snapshot->ranges; range < snapshot->ranges + snapshot->count; range++)
        copy = mempcpy(copy, (const void *)range->start, range->end - range->start);
    return true;
}

void snapshot_restore(void)
{
    move_floating_state(true);
    for (const struct range *zeros = snapshot->zeros.items;
         zeros < snapshot->zeros.items + snapshot->zeros.count; zeros++)
        madvise((void *)zeros->start, zeros->end - zeros->start, MADV_DONTNEED);
    const char *copy = snapshot->bytes;
    for (const struct range *range = snapshot->ranges; range < snapshot->ranges + snapshot->count; range++) {
        memcpy((void *)range->start, copy, range->end - range->start);
        copy += range->end - range->start;
    }
}
