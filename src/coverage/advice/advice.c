#include "coverage/advice/advice.h"

#include "coverage/inputs/dictionary.h"

struct advice advice_make(struct arena *arena, const struct coverage *coverage)
{
    struct graph *graph = ARENA_NEW(arena, struct graph);
    *graph = graph_read(arena, coverage);
    struct advice advice = {coverage, blockers_find(arena, graph), misses_rank(arena, coverage),
                            lines_count(arena, coverage, graph), gaps_find(arena, coverage)};
    cures_find(arena, graph, &advice.blockers);
    return advice;
}

const char *advice_dictionary(struct arena *arena, const struct advice *advice)
{
    struct map seen = {.arena = arena};
    token_list tokens = {0};
    LIST_EACH (blocker, advice->blockers.list) {
        LIST_EACH (token, (*blocker)->cure.tokens) {
            bool *is_seen = map_slot(&seen, token->bytes, token->length, sizeof *is_seen);
            if (!*is_seen)
                LIST_PUSH(arena, tokens, *token);
            *is_seen = true;
        }
    }
    return dictionary_format(arena, tokens);
}

static int64_t tried_ms_of(const struct label_row *label)
{
    return label && label->closest ? label->closest->tried_ms : 0;
}

int64_t advice_tried_ms(const struct blocker *blocker)
{
    int64_t tried_ms = 0;
    LIST_EACH (choice, blocker->choices) {
        const struct label_row *whole = choice->decision->labels[choice->outcome];
        tried_ms += tried_ms_of(whole);
        LIST_EACH (condition, choice->decision->conditions) {
            const struct label_row *label = condition->labels[choice->outcome != condition->is_negated];
            tried_ms += label == whole ? 0 : tried_ms_of(label);
        }
    }
    return tried_ms;
}

int64_t advice_reaching_inputs(const struct blocker *blocker)
{
    const struct label_row *label = graph_label_of(blocker->choices.items[0]);
    label = label || blocker->culprits.count == 0 ? label : blocker->culprits.items[0].label;
    return label ? label->site->reaching_inputs : 0;
}
