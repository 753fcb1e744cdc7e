#include "units.h"

#include "closest.h"
#include "compare.h"
#include "gates.h"
#include "goals.h"
#include "stop.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static enum use use;
static struct __finecov_unit *units;

static bool is_set(const char *name)
{
    const char *value = getenv(name);
    return value && value[0];
}

/* A search build that this one starts is not searched. */
static void find_use(void)
{
    use = is_set("FINECOV_RECORD") || is_set(SEARCH_REPORT_VARIABLE) ? USE_TRACING : USE_PLAIN;
    if (is_set(SEARCH_VARIABLE)) {
        shared_attach();
        unsetenv(SEARCH_VARIABLE);
        use = USE_ENGINE;
    } else if (is_set(SEARCH_REPORT_VARIABLE)) {
        stop_report_to(getenv(SEARCH_REPORT_VARIABLE));
    }
}

enum use units_use(void)
{
    if (use == USE_UNKNOWN)
        find_use();
    return use;
}

/* runtime/measure/measure.c has a count for each site, and then a byte for each label. */
static uint64_t *record_of(const struct __finecov_unit *unit)
{
    return *(uint64_t *const *)unit->record;
}

unsigned char *units_flags(const struct __finecov_unit *unit, unsigned label)
{
    return (unsigned char *)(record_of(unit) + unit->site_count) + label;
}

void units_record_hit(const struct __finecov_unit *unit, unsigned label)
{
    *units_flags(unit, label) = __FINECOV_WAS_TRUE | __FINECOV_IS_SETTLED;
}

void units_list_records(void (*show)(uintptr_t start, uintptr_t end))
{
    for (const struct __finecov_unit *unit = units; unit; unit = unit->next)
        show((uintptr_t)record_of(unit), (uintptr_t)record_of(unit) + unit->closest_offset +
                                             unit->label_count * sizeof(struct __finecov_closest));
}

/* All gates open, and each visit is the last that a site has left. A label is noted until it is true. */
static void trace_everything(const struct __finecov_unit *unit)
{
    uint64_t *thresholds = unit->controls;
    for (size_t i = 0; i < unit->label_count; i++)
        thresholds[i] = unit->labels[i].role <= __FINECOV_FREED ? INT64_MAX : UINT64_MAX;
    memset(thresholds + unit->label_count, 0xff, unit->gate_count * sizeof *thresholds);
}

static void add(struct __finecov_unit *unit)
{
    int cause = errno;
    if (units_use() == USE_ENGINE)
        gates_add_unit(unit);
    else if (use == USE_TRACING)
        trace_everything(unit);
    unit->next = units;
    units = unit;
    errno = cause;
}

static void remove_unit(struct __finecov_unit *unit)
{
    for (struct __finecov_unit **link = &units; *link; link = &(*link)->next) {
        if (*link == unit) {
            *link = unit->next;
            break;
        }
    }
    stop_note_visit(NULL, 0);
}

static void trace_visit(const struct __finecov_unit *unit, unsigned site, bool counts)
{
    record_of(unit)[site] += counts;
    stop_note_visit(unit, site);
}

static void visit(struct __finecov_unit *unit, unsigned site, int is_first_gate)
{
    if (use == USE_ENGINE) {
        gates_rest((uint32_t)(unit->first_site + site));
        return;
    }
    ((int *)((uint64_t *)unit->controls + unit->label_count + unit->gate_count))[site] = 0;
    trace_visit(unit, site, is_first_gate);
}

static void trace_note(const struct __finecov_unit *unit, unsigned label, uint64_t distance, uint64_t left,
                       uint64_t right)
{
    uint64_t *threshold = (uint64_t *)unit->controls + label;
    if (distance == 0) {
        units_record_hit(unit, label);
        *threshold = 0;
    } else if (!closest_note(unit, label, distance, left, right)) {
        *threshold = 1;
    }
}

static void note(struct __finecov_unit *unit, unsigned label, unsigned long distance, unsigned long left,
                 unsigned long right)
{
    if (use != USE_ENGINE) {
        trace_note(unit, label, distance, left, right);
        return;
    }
    ((uint64_t *)unit->controls)[label] = distance;
    goals_note((uint32_t)(unit->first_label + label), (struct visit){distance, {left, right}});
}

/* The threshold of a memory label is for the room, which is one less than the distance. */
static void note_room(struct __finecov_unit *unit, unsigned label, uint64_t room, uint64_t left,
                      uint64_t right)
{
    uint64_t *threshold = (uint64_t *)unit->controls + label;
    if (room < *threshold) {
        *threshold = room;
        goals_note((uint32_t)(unit->first_label + label), (struct visit){room + 1, {left, right}});
    }
}

static void check_access(struct __finecov_unit *unit, unsigned site, unsigned label, unsigned long address,
                         unsigned long size, unsigned long origin, unsigned long end)
{
    if (use == USE_TRACING)
        trace_visit(unit, site, true);
    struct bad_access access = {unit, site, label, .size = size, .caller = __builtin_return_address(0)};
    struct room room = access_check(&access, address, origin, end);
    if (use == USE_TRACING)
        closest_note_access(&access, room);
    if (use == USE_ENGINE) {
        /* The input may have the offset of the access or its length, and the size of the object. */
        note_room(unit, label, room.after, size > sizeof(uint64_t) ? size : room.before,
                  room.before + size + room.after);
        note_room(unit, label + 1, room.before, room.before, room.before);
    }
}

__attribute__((visibility("default"))) const struct __finecov_runtime __finecov_runtime = {
    SEARCH_MARK, add, remove_unit, visit, note, check_access, compare_bytes, compare_find};
