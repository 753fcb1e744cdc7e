#include "syntax/skip.h"

#include "base/text.h"

static const struct {
    const char *name, *meaning;
} reasons[SKIP_COUNT] = {
#define ROW(constant, name, meaning) [constant] = {name, meaning},
    SKIP_REASONS(ROW)
#undef ROW
};

const char *skip_name(enum skip skip)
{
    return reasons[skip].name;
}

const char *skip_meaning(enum skip skip)
{
    return reasons[skip].meaning;
}

enum skip skip_named(const char *name)
{
    for (enum skip skip = SKIP_NONE + 1; skip < SKIP_COUNT; skip++)
        if (string_equals(reasons[skip].name, name))
            return skip;
    return SKIP_NONE;
}
