#include "coverage/advice/blockers.h"

#include <string.h>

/* Each is paired with its opposite. */
static const char *const comparisons[] = {"==", "!=", "<=", ">", ">=", "<"};

/* The index of the one that the text starts with, or their count. */
static size_t find_comparison(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (text[0] == comparisons[i][0] && (text[1] == '=') == (comparisons[i][1] == '='))
            return i;
    return COUNT_OF(comparisons);
}

const char *culprit_words(struct arena *arena, const struct culprit *culprit)
{
    const char *text = culprit->condition->text;
    size_t at = culprit->condition->comparison_at < strlen(text) ? culprit->condition->comparison_at : 0;
    at += strspn(text + at, " ");
    size_t found = at > 0 ? find_comparison(text + at) : COUNT_OF(comparisons);
    if (culprit->wanted || found == COUNT_OF(comparisons))
        return string_format(arena, culprit->wanted ? "%s" : "!(%s)", text);
    return string_format(arena, "%.*s%s%s", (int)at, text, comparisons[found ^ 1],
                         text + at + strlen(comparisons[found]));
}

const char *culprit_comparison(const struct culprit *culprit)
{
    size_t found = culprit->condition->comparison ? find_comparison(culprit->condition->comparison)
                                                  : COUNT_OF(comparisons);
    return found == COUNT_OF(comparisons) ? NULL : comparisons[culprit->wanted ? found : found ^ 1];
}

bool culprit_accepts(const struct culprit *culprit, int64_t value)
{
    const struct graph_condition *condition = culprit->condition;
    const char *comparison = culprit_comparison(culprit);
    value &= condition->mask ? condition->mask : -1;
    if (!comparison || comparison[0] == '!')
        return comparison && value != condition->constant;
    return strchr(comparison, value < condition->constant ? '<' : value > condition->constant ? '>' : '=');
}

store_list culprit_setters(struct arena *arena, const struct graph *graph, const struct culprit *culprit)
{
    const char *state = culprit->condition->state;
    const store_list *stores = map_find(&graph->stores, state, strlen(state));
    store_list setters = {0};
    for (size_t i = 0; stores && i < stores->count; i++) {
        const struct graph_store *store = &stores->items[i];
        if ((!store->is_known || culprit_accepts(culprit, store->value)) &&
            !(store->adds_bits && culprit_accepts(culprit, 0)))
            LIST_PUSH(arena, setters, *store);
    }
    return setters;
}

/* Among conditions that are never right, one with a value was at least evaluated. */
culprit_list culprits_find(struct arena *arena, struct graph_choice choice)
{
    culprit_list culprits = {0};
    LIST_EACH (condition, choice.decision->conditions) {
        bool wanted = choice.outcome != condition->is_negated;
        const struct label_row *label = condition->labels[wanted];
        bool is_evaluated = !label || culprits.count == 0 || label->closest;
        if (choice.decision->conditions.count == 1 ||
            (label && label->covering_inputs == 0 && !label->reason && is_evaluated))
            LIST_PUSH(arena, culprits, (struct culprit){condition, wanted, label});
    }
    return culprits;
}
