#include "coverage/replay/record.h"

#include "base/file.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct unit_record {
    void *mapping;
    size_t size, site_count, byte_count;
    const struct layout *layout;
};

struct record {
    struct catalogue *catalogue;
    const char *folder;
    DIR *listing;
    int descriptor; /* of the listing */
    struct map known_files;
    LIST(struct unit_record) units;
};

struct record *record_open(const char *folder, struct catalogue *catalogue, struct error *error)
{
    if (!folder_create(folder, error))
        return NULL;
    struct record *record = ARENA_NEW(catalogue->arena, struct record);
    *record = (struct record){.catalogue = catalogue,
                              .folder = folder,
                              .listing = opendir(folder),
                              .known_files.arena = catalogue->arena};
    if (!record->listing)
        error_set(error, EXIT_FAILED, "cannot read %s: %s\ntry fewer jobs", folder, strerror(errno));
    else
        record->descriptor = dirfd(record->listing);
    return record->listing ? record : NULL;
}

/* Sets the counts from the file's name. False if it is not the name of a record. */
static bool read_name(const char *name, struct unit_record *unit)
{
    size_t numbers[3] = {0};
    const char *at = strchr(name, '-');
    for (size_t i = 0; i < COUNT_OF(numbers) && at && *at == '-'; i++) {
        char *end = NULL;
        numbers[i] = (uint32_t)strtoul(at + 1, &end, 10);
        at = end;
    }
    *unit = (struct unit_record){.site_count = numbers[0],
                                 .byte_count = numbers[1],
                                 .size = numbers[0] * sizeof(uint64_t) + numbers[1] + numbers[2]};
    return numbers[2] > 0;
}

/* Each of these returns 0 or an errno value. */

static int try_room(const struct record *record, size_t size)
{
    int descriptor = openat(record->descriptor, ".room", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return errno;
    int cause = posix_fallocate(descriptor, 0, (off_t)size);
    close(descriptor);
    unlinkat(record->descriptor, ".room", 0);
    return cause;
}

/* Leaves `mapping` NULL if the file is not complete: its writer was killed, or is at work, or found no room.
 * The space is claimed first, so that a full disk is an error here and not a crash or a gap in the counts. */
static int map_unit(struct record *record, const char *name, struct unit_record *unit)
{
    int descriptor = openat(record->descriptor, name, O_RDWR | O_CLOEXEC), cause = 0;
    if (descriptor < 0)
        return errno;
    bool is_complete = lseek(descriptor, 0, SEEK_END) == (off_t)unit->size;
    if (!is_complete)
        cause = try_room(record, unit->size);
    else if (fallocate(descriptor, 0, 0, (off_t)unit->size) != 0 && errno != EOPNOTSUPP)
        cause = errno;
    else
        unit->mapping = mmap(NULL, unit->size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    cause = unit->mapping == MAP_FAILED ? errno : cause;
    close(descriptor);
    return cause;
}

static bool has_room_for(const struct unit_record *unit, const struct layout *layout)
{
    size_t flags = layout->rows.count + layout->counters.count,
           bytes = record_closest_at(flags) + layout->operands.count * sizeof(struct __finecov_closest);
    bool is_of_format_1 = layout->operands.count == 0 && unit->byte_count == flags;
    return layout->site_ends.count == unit->site_count && (unit->byte_count == bytes || is_of_format_1);
}

static bool add_unit(struct record *record, const char *name, int64_t input, struct error *error)
{
    struct unit_record unit;
    if (map_has(&record->known_files, name) || !read_name(name, &unit))
        return true;
    int cause = map_unit(record, name, &unit);
    if (cause != 0)
        return FAIL(error, "cannot keep the counts in %s: %s\nset TMPDIR to a local folder with room",
                    record->folder, strerror(cause));
    if (!unit.mapping)
        return true;
    map_slot(&record->known_files, name, strlen(name), 1);
    size_t start = unit.site_count * sizeof(uint64_t) + unit.byte_count;
    unit.layout = catalogue_add(record->catalogue, name, (const char *)unit.mapping + start,
                                unit.size - start, input, error);
    LIST_PUSH(record->catalogue->arena, record->units, unit);
    return unit.layout && (has_room_for(&unit, unit.layout) ||
                           FAIL(error, "the program damaged the record of its labels\nlook for a wild write "
                                       "with -fsanitize=address"));
}

/* In the order of their names, so that the rows do not depend on the file system. */
static bool add_units(struct record *record, int64_t input, struct error *error)
{
    size_t count = 0;
    rewinddir(record->listing);
    for (const struct dirent *entry = readdir(record->listing); entry; entry = readdir(record->listing))
        count += entry->d_name[0] != '.';
    if (count == record->units.count)
        return true;
    struct arena *scratch = arena_new();
    string_list paths = {0};
    bool is_read = folder_list(scratch, record->folder, &paths, error);
    for (size_t i = 0; i < paths.count && is_read; i++)
        is_read = add_unit(record, path_name(paths.items[i]), input, error);
    arena_free(scratch);
    return is_read;
}

/* Most labels are of accesses that have the same room in every run. Their distance stays in the record, so
 * that only a closer run costs anything. */
static void take_closest(struct arena *arena, const struct layout *layout, unsigned char *bytes,
                         uint32_t label, struct trace *trace)
{
    size_t start = record_closest_at(layout->rows.count + layout->counters.count);
    struct __finecov_closest *closest = (struct __finecov_closest *)(bytes + start) + label;
    const char *operands = layout->operands.items[label];
    if (closest->distance != 0)
        LIST_PUSH(arena, trace->approaches, (struct approach){layout->rows.items[label], operands, *closest});
    if (operands[0] != 'R' && operands[0] != 'W')
        closest->distance = 0;
}

static void take_counters(struct arena *arena, const struct layout *layout, unsigned char *flags,
                          struct trace *trace)
{
    unsigned char *end = flags + layout->counters.count;
    for (unsigned char *at = flags; (at = memchr(at, 1, (size_t)(end - at))); at++) {
        LIST_PUSH(arena, trace->counters, layout->counters.items[at - flags]);
        *at = 0;
    }
}

static void take_unit(struct arena *arena, const struct unit_record *unit, struct trace *trace)
{
    const struct layout *layout = unit->layout;
    uint64_t *runs = unit->mapping;
    unsigned char *hits = (unsigned char *)(runs + unit->site_count);
    for (size_t site = 0; site < unit->site_count; site++) {
        if (runs[site] == 0)
            continue;
        uint32_t first = site > 0 ? layout->site_ends.items[site - 1] : 0;
        for (uint32_t label = first; label < layout->site_ends.items[site]; label++) {
            if (label == first || layout->sites.items[label] != layout->sites.items[label - 1])
                LIST_PUSH(arena, trace->sites, (struct site_runs){layout->sites.items[label], runs[site]});
            if (hits[label] & __FINECOV_WAS_TRUE)
                LIST_PUSH(arena, trace->labels, layout->rows.items[label]);
            if ((hits[label] & __FINECOV_IS_CLOSER) && layout->operands.count > 0)
                take_closest(arena, layout, hits, label, trace);
            hits[label] &= __FINECOV_IS_SETTLED;
        }
        runs[site] = 0;
    }
    take_counters(arena, layout, hits + layout->rows.count, trace);
}

bool record_take(struct record *record, int64_t input, struct trace *trace, struct error *error)
{
    trace->sites.count = trace->labels.count = trace->counters.count = trace->approaches.count = 0;
    if (!add_units(record, input, error))
        return false;
    LIST_EACH (unit, record->units)
        take_unit(record->catalogue->arena, unit, trace);
    return true;
}

void record_close(struct record *record)
{
    LIST_EACH (unit, record->units)
        munmap(unit->mapping, unit->size);
    closedir(record->listing);
}
