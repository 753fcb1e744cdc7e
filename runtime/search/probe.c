#include "probe.h"

#include "engine.h"
#include "gates.h"
#include "goals.h"
#include "schedule.h"
#include "solve.h"

#include <string.h>

enum { MOST_PROBED_LABELS = 1024, MOST_OTHERS_LOOKED_AT = 512, FIRST_BYTES = 256 };

/* The time for the bytes, and twice that for solving: this, or else what so many runs take. */
enum { USUAL_NS = 20000000, LEAST_RUNS = 64 };

struct probed {
    uint32_t count;
    struct {
        uint32_t label;
        uint64_t distance;
    } items[MOST_PROBED_LABELS];
};

static void add_label(struct probed *probed, uint32_t label)
{
    if (probed->count == MOST_PROBED_LABELS || !goals_is_open(label) || shared->goals[label].is_watched)
        return;
    probed->items[probed->count++].label = label;
    goals_watch(label);
}

/* An access that fits exactly is as close as any can be, and may still be safe on that path. So other inputs
 * than its holder get their turn too. */
static void choose_labels(struct probed *probed)
{
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t label = shared->base->first_held; label != NO_LABEL;
             label = shared->goals[label].next_held)
            if (shared->goals[label].is_promising || (pass > 0 && probed->count < MOST_PROBED_LABELS / 4))
                add_label(probed, label);
    for (uint32_t i = 0; i < MOST_OTHERS_LOOKED_AT && i < shared->promising.count; i++) {
        uint32_t label = shared->promising.items[random_below(shared->promising.count)];
        if (shared->labels[label].role == __FINECOV_PAST_THE_END)
            add_label(probed, label);
    }
    engine_run(shared->base->bytes, shared->base->size);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < probed->count; i++) {
        uint32_t label = probed->items[i].label;
        probed->items[kept].label = label;
        probed->items[kept].distance = goals_distance(label);
        if (probed->items[kept].distance == UNREACHED) {
            goals_unwatch(label);
            continue;
        }
        shared->goals[label].moving_count = 0;
        kept++;
    }
    probed->count = kept;
}

/* Of many bytes, each has the same chance to be kept. */
static void note_moving_byte(uint32_t label, uint32_t offset)
{
    struct goal *goal = &shared->goals[label];
    goals_promote(label);
    uint32_t slot =
        goal->moving_count < MOST_MOVING_BYTES ? goal->moving_count : random_below(goal->moving_count + 1);
    if (slot < MOST_MOVING_BYTES)
        goal->moving_bytes[slot] = offset;
    goal->moving_count++;
}

/* If there is no time for all, the first bytes are followed by a sample of the others. */
static void change_bytes(const struct probed *probed, uint64_t time_ns)
{
    const struct input *base = shared->base;
    bool has_time = base->cost_ns * base->size < time_ns;
    uint64_t end_ns = shared->now_ns + 2 * time_ns;
    memcpy(shared->current, base->bytes, base->size);
    for (uint32_t i = 0; i < base->size && shared->now_ns < end_ns; i++) {
        bool is_in_order = has_time || (i < FIRST_BYTES && shared->now_ns + time_ns < end_ns);
        uint32_t offset = is_in_order ? i : random_below(base->size);
        uint8_t byte = base->bytes[offset];
        shared->current[offset] =
            (uint8_t)(byte == 0 || (byte < UINT8_MAX && random_below(2)) ? byte + 1 : byte - 1);
        shared->changed_at = offset;
        engine_run(shared->current, base->size);
        shared->current[offset] = byte;
        for (uint32_t j = 0; j < probed->count; j++) {
            uint64_t distance = goals_distance(probed->items[j].label);
            if (distance != UNREACHED && distance != probed->items[j].distance)
                note_moving_byte(probed->items[j].label, offset);
        }
    }
}

uint64_t probe_cost_ns(const struct input *input)
{
    return input->cost_ns * (input->size < FIRST_BYTES ? input->size + LEAST_RUNS : FIRST_BYTES + LEAST_RUNS);
}

void probe_base(void)
{
    struct probed probed;
    probed.count = 0;
    uint64_t time_ns =
        shared->base->cost_ns * LEAST_RUNS > USUAL_NS ? shared->base->cost_ns * LEAST_RUNS : USUAL_NS;
    shared->base->is_probed = true;
    choose_labels(&probed);
    if (probed.count > 0)
        change_bytes(&probed, time_ns);
    goals_unwatch_all();
    uint64_t end_ns = shared->now_ns + 2 * time_ns;
    for (unsigned rank = 1; rank <= SCHEDULE_LAST_RANK; rank++)
        for (uint32_t i = 0; i < probed.count && shared->now_ns < end_ns; i++)
            if (shared->goals[probed.items[i].label].is_promising &&
                schedule_rank(probed.items[i].label) == rank && goals_is_open(probed.items[i].label))
                solve(probed.items[i].label, probed.items[i].distance, end_ns);
}
