#include "label/syntax/skip.h"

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
