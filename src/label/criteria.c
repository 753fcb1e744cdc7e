#include "label/criteria.h"

#include "base/list.h"

#include <string.h>
#include <strings.h>

#define BIT(name) (1U << CRITERION_##name)

/* Criteria first, in the order of the enumeration, and then groups. */
static const struct {
    const char *name, *summary;
    criteria_set set;
} rows[] = {
#define ROW(name, summary) {#name, summary, BIT(name)},
    CRITERIA(ROW)
#undef ROW
        {"dcc", "dc and cc", BIT(dc) | BIT(cc)},
    {"wm", "weak mutation: abs, aor, cor and ror", BIT(abs) | BIT(aor) | BIT(cor) | BIT(ror)},
    {"all", "every criterion", BIT(COUNT) - 1},
};

const char *criterion_name(enum criterion criterion)
{
    return rows[criterion].name;
}

enum criterion criterion_named(const char *name)
{
    enum criterion criterion = 0;
    while (criterion < CRITERION_COUNT && !string_equals(rows[criterion].name, name))
        criterion++;
    return criterion;
}

bool criteria_has(criteria_set set, enum criterion criterion)
{
    return (set >> criterion) & 1;
}

static criteria_set find(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strlen(rows[i].name) == length && strncasecmp(rows[i].name, name, length) == 0)
            return rows[i].set;
    return 0;
}

bool criteria_parse(const char *list, const char *origin, criteria_set *set, struct error *error)
{
#define ROW(name, summary) #name ", "
    static const char cure[] = "choose from " CRITERIA(ROW) "dcc, wm and all, separated by commas";
#undef ROW
    static const char separators[] = ", \t\r\n";
    *set = 0;
    for (const char *at = list + strspn(list, separators); *at; at += strspn(at, separators)) {
        size_t length = strcspn(at, separators);
        if (find(at, length) == 0)
            return FAIL_USAGE(error, "unknown criterion '%.*s' in %s\n%s", (int)length, at, origin, cure);
        *set |= find(at, length);
        at += length;
    }
    return *set != 0 || FAIL_USAGE(error, "%s names no criterion\n%s", origin, cure);
}

void criteria_add_help(struct text *text)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        text_add_format(text, "  %-8s %s\n", rows[i].name, rows[i].summary);
}
