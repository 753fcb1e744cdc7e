#include "advice/blockers.h"

#include <string.h>

const char *culprit_words(struct arena *arena, const struct culprit *culprit)
{
    return string_format(arena, culprit->wanted ? "%s" : "!(%s)", culprit->condition->text);
}

const char *culprit_comparison(const struct culprit *culprit)
{
    static const char *const pairs[] = {"==", "!=", "<", ">=", ">", "<="};
    for (size_t i = 0; i < COUNT_OF(pairs) && culprit->condition->comparison; i++)
        if (string_equals(pairs[i], culprit->condition->comparison))
            return pairs[culprit->wanted ? i : i ^ 1];
    return NULL;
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
