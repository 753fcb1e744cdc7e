#include "gates.h"

#include "stop.h"

#include <string.h>
#include <sys/mman.h>

enum { VISITS = 256 };

static bool is_open(uint32_t label)
{
    const struct goal *goal = &shared->goals[label];
    return shared->labels[label].role != __FINECOV_IGNORED && (!goal->is_true || goal->repairs_left > 0);
}

/* The last gate of a decision needs the gaps that the others compute. */
static void set_gates(struct site *site, bool is_awake)
{
    uint64_t gates[UINT8_MAX + 1];
    memset(gates, 0, site->gate_count * sizeof *gates);
    for (uint32_t i = site->first_label; i < site->first_label + site->label_count && site->gate_count > 0;
         i++) {
        const struct __finecov_label *label = &shared->labels[i];
        if (is_open(i))
            gates[label->gate] |= is_awake                        ? UINT64_MAX
                                  : label->key < __FINECOV_NO_KEY ? UINT64_C(1) << label->key
                                                                  : 0;
    }
    for (unsigned i = 0; i < site->gate_count; i++)
        site->gates[i] = gates[i] | (is_awake ? gates[site->gate_count - 1] : 0);
    *site->visits_left = is_awake ? VISITS : INT32_MAX;
}

void gates_set_threshold(uint32_t label, uint64_t threshold)
{
    const struct site *site = &shared->sites[shared->site_of[label]];
    if (site->gate_count == 0 && threshold > 0)
        threshold = threshold > INT64_MAX ? INT64_MAX : threshold - 1;
    site->thresholds[label - site->first_label] = threshold;
}

static void add_sites(const struct __finecov_unit *unit, const struct known_unit *known)
{
    uint64_t *thresholds = (uint64_t *)(shared->controls + known->controls_offset),
             *gates = thresholds + unit->label_count;
    int *visits_left = (int *)(gates + unit->gate_count);
    memcpy(shared->labels + known->first_label, unit->labels, unit->label_count * sizeof *unit->labels);
    for (uint32_t index = 0, i = 0; index < unit->site_count; index++) {
        struct site *site = &shared->sites[known->first_site + index];
        *site = (struct site){thresholds + i, gates, visits_left + index, known->first_label + i,
                              .gate_count = unit->gate_counts[index]};
        gates += site->gate_count;
        do {
            shared->site_of[known->first_label + i] = known->first_site + index;
            gates_set_threshold(known->first_label + i,
                                unit->labels[i].role == __FINECOV_IGNORED ? 0 : UNREACHED);
            site->label_count++;
            i++;
        } while (i < unit->label_count && !(unit->labels[i].flags & __FINECOV_STARTS_SITE));
        memset(site->gates, 0xff, site->gate_count * sizeof *gates);
        *site->visits_left = VISITS;
    }
}

/* A library that is loaded in each run is known from the second on. */
static const struct known_unit *find_unit(const struct __finecov_unit *unit)
{
    uint64_t name_hash = 0;
    for (const char *at = unit->name; *at; at++)
        name_hash = (name_hash + (unsigned char)*at) * UINT64_C(0x100000001b3);
    for (uint32_t i = 0; i < shared->unit_count; i++)
        if (shared->units[i].name_hash == name_hash)
            return &shared->units[i];
    if (shared->unit_count == MOST_UNITS || shared->control.label_count + unit->label_count > MOST_LABELS ||
        shared->site_count + unit->site_count > MOST_SITES ||
        shared->controls_used + unit->controls_size > CONTROLS_BYTES)
        stop_for_failure("the search takes at most 4 million labels, at 2 million sites in 16384 files\n"
                         "  leave out some with FINECOV_DENY, or choose fewer in FINECOV_CRITERIA");
    struct known_unit *known = &shared->units[shared->unit_count];
    *known = (struct known_unit){name_hash, (uint32_t)shared->control.label_count, shared->site_count,
                                 shared->controls_used};
    add_sites(unit, known);
    shared->control.label_count += unit->label_count;
    shared->site_count += (uint32_t)unit->site_count;
    shared->controls_used += unit->controls_size;
    shared->unit_count++;
    return known;
}

/* The unit's own pages become a second view of the shared ones, so its code needs no pointer to them. */
void gates_add_unit(struct __finecov_unit *unit)
{
    const struct known_unit *known = find_unit(unit);
    unit->first_label = known->first_label;
    unit->first_site = known->first_site;
    if (mremap(shared->controls + known->controls_offset, 0, unit->controls_size,
               MREMAP_MAYMOVE | MREMAP_FIXED, unit->controls) != unit->controls)
        stop_for_failure("the program cannot share the controls of its labels\n  raise vm.max_map_count");
}

void gates_update(uint32_t label)
{
    set_gates(&shared->sites[shared->site_of[label]], true);
}

void gates_rest(uint32_t index)
{
    struct site *site = &shared->sites[index];
    if (shared->is_thorough || site->watched_count > 0) {
        *site->visits_left = 4 * VISITS;
        return;
    }
    set_gates(site, false);
    if (!site->is_resting)
        shared->resting[__atomic_fetch_add(&shared->resting_count, 1, __ATOMIC_RELAXED) % MOST_SITES] = index;
    site->is_resting = true;
}

void gates_wake_all(bool is_thorough)
{
    shared->is_thorough = is_thorough || is_left_out(SEARCH_RESTING);
    for (uint32_t i = 0; i < shared->resting_count && i < MOST_SITES; i++) {
        struct site *site = &shared->sites[shared->resting[i]];
        site->is_resting = false;
        set_gates(site, true);
    }
    shared->resting_count = 0;
}
