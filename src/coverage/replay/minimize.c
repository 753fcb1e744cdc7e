/* Only an input that is the best for some label is a candidate, so memory does not grow with the corpus.
 * Among those, a greedy choice takes the one that adds most, and then drops what later choices made needless.
 */
#include "coverage/replay/minimize.h"

#include <stdlib.h>

struct candidate {
    const struct input_row *input;
    uint32_t *labels; /* on the heap, since most candidates are beaten later */
    size_t label_count;
    size_t best_for; /* how many labels */
    size_t gain;     /* at least what it would add */
};

struct choice {
    struct arena *arena;
    LIST(struct candidate *) best; /* for each label */
    LIST(struct candidate *) candidates;
};

static bool is_better(const struct input_row *one, const struct input_row *other)
{
    if ((one->outcome == INPUT_EXITED) != (other->outcome == INPUT_EXITED))
        return one->outcome == INPUT_EXITED;
    return one->size != other->size ? one->size < other->size : one < other;
}

static void release(struct candidate *candidate)
{
    free(candidate->labels);
    candidate->labels = NULL;
    candidate->label_count = 0;
}

static bool wins_any(const struct choice *choice, const struct trace *trace, const struct input_row *input)
{
    LIST_EACH (label, trace->labels)
        if (!choice->best.items[*label] || is_better(input, choice->best.items[*label]->input))
            return true;
    return false;
}

static void add_labels(struct choice *choice, struct candidate *candidate, const struct trace *trace)
{
    LIST_EACH (label, trace->labels) {
        struct candidate **best = &choice->best.items[*label];
        candidate->labels[candidate->label_count++] = *label;
        if (*best && !is_better(candidate->input, (*best)->input))
            continue;
        if (*best && --(*best)->best_for == 0)
            release(*best);
        *best = candidate;
        candidate->best_for++;
    }
}

static void observe(void *context, const struct coverage *coverage, const struct runner *runner)
{
    struct choice *choice = context;
    const struct input_row *input = &coverage->inputs.items[runner->input - 1];
    while (choice->best.count < coverage->labels.count)
        LIST_PUSH(choice->arena, choice->best, NULL);
    if (!wins_any(choice, &runner->before_fork, input) && !wins_any(choice, &runner->trace, input))
        return;
    struct candidate *candidate = ARENA_NEW(choice->arena, struct candidate);
    candidate->input = input;
    candidate->labels =
        calloc(runner->before_fork.labels.count + runner->trace.labels.count + 1, sizeof(uint32_t));
    if (!candidate->labels)
        abort();
    add_labels(choice, candidate, &runner->before_fork);
    add_labels(choice, candidate, &runner->trace);
    candidate->gain = candidate->label_count;
    LIST_PUSH(choice->arena, choice->candidates, candidate);
}

static size_t gain_of(const struct candidate *candidate, const uint32_t *holders)
{
    size_t gain = 0;
    for (size_t i = 0; i < candidate->label_count; i++)
        gain += holders[candidate->labels[i]] == 0;
    return gain;
}

/* Gains only fall, so one that was too small before is not counted again. */
static struct candidate *next_choice(const struct choice *choice, const uint32_t *holders, bool must_exit)
{
    struct candidate *best = NULL;
    LIST_EACH (entry, choice->candidates) {
        struct candidate *candidate = *entry;
        if ((must_exit && candidate->input->outcome != INPUT_EXITED) ||
            candidate->gain < (best ? best->gain : 1))
            continue;
        candidate->gain = gain_of(candidate, holders);
        if (candidate->gain > (best ? best->gain : 0) ||
            (best && candidate->gain == best->gain && is_better(candidate->input, best->input)))
            best = candidate;
    }
    return best;
}

static void hold(const struct candidate *candidate, uint32_t *holders, int change)
{
    for (size_t i = 0; i < candidate->label_count; i++)
        holders[candidate->labels[i]] += (uint32_t)change;
}

static void choose(const struct choice *choice, uint32_t *holders, bool must_exit, struct minimum *minimum)
{
    LIST(struct candidate *) chosen = {0};
    for (struct candidate *next = next_choice(choice, holders, must_exit); next;
         next = next_choice(choice, holders, must_exit)) {
        hold(next, holders, 1);
        LIST_PUSH(choice->arena, chosen, next);
    }
    LIST_EACH (candidate, chosen) {
        hold(*candidate, holders, -1);
        if (gain_of(*candidate, holders) == 0)
            continue;
        hold(*candidate, holders, 1);
        LIST_PUSH(choice->arena, minimum->inputs, (*candidate)->input);
    }
}

bool minimize_run(struct arena *arena, struct replay replay, struct coverage *coverage,
                  struct minimum *minimum, struct error *error)
{
    struct choice choice = {.arena = arena};
    replay.observe = observe;
    replay.context = &choice;
    *coverage = (struct coverage){0};
    *minimum = (struct minimum){0};
    bool is_done = replay_run(arena, &replay, coverage, error);
    uint32_t *holders = ARENA_ARRAY(arena, uint32_t, choice.best.count);
    if (is_done) {
        choose(&choice, holders, true, minimum);
        choose(&choice, holders, false, minimum);
    }
    LIST_EACH (candidate, choice.candidates)
        release(*candidate);
    return is_done;
}
